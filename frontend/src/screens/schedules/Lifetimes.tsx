import { useState } from "preact/hooks";
import type { Schemas } from "../../api/types";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { Dialog } from "../../kit/Dialog";
import { count } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { Can } from "../../shell/access";
import { useProject } from "../../shell/scopes";
import { lifetimes } from "./api";
import { Input } from "./parts";

type Days = Schemas["Lifetimes"];

const kept = (days: number | null) => (days ? `for ${count(days, "day")}` : "for ever");

export function Lifetimes() {
  const { project } = useProject();
  const days = useResource(() => lifetimes.get(project.id), []);
  const [editing, setEditing] = useState(false);
  const save = async (body: Days) => days.set(await lifetimes.set(project.id, body));
  return (
    <section class="card" aria-label="Lifetimes">
      <div class="bar">
        <h2>Lifetimes</h2>
        <Can ability="manage">
          <button type="button" class="button push" onClick={() => setEditing(true)}>
            Set lifetimes
          </button>
        </Can>
      </div>
      <Loaded resource={days}>
        {(data) => (
          <>
            <p class="padded muted">
              {data.capture_days === data.run_days
                ? `Old captures and runs are kept ${kept(data.run_days)}.`
                : `Old captures are kept ${kept(data.capture_days)}, and old runs ${kept(data.run_days)}.`}
            </p>
            {editing && <DaysDialog days={data} onSave={save} onClose={() => setEditing(false)} />}
          </>
        )}
      </Loaded>
    </section>
  );
}

function parse(text: string): number | null {
  if (!/^([1-9]\d*)?$/.test(text.trim())) throw new Error("Give whole days, or nothing for ever.");
  return Number(text) || null;
}

interface Props {
  days: Days;
  onSave: (days: Days) => Promise<void>;
  onClose: () => void;
}

function DaysDialog({ days, onSave, onClose }: Props) {
  const [captures, setCaptures] = useState(String(days.capture_days ?? ""));
  const [runs, setRuns] = useState(String(days.run_days ?? ""));
  const save = async () => onSave({ capture_days: parse(captures), run_days: parse(runs) });
  return (
    <Dialog title="Set lifetimes" action="Save" onSubmit={save} onClose={onClose}>
      <Input
        label="Days to keep old captures"
        placeholder="For ever"
        value={captures}
        onChange={setCaptures}
        hint="A page’s newest capture always stays, as do those that are annotated or were learnt from."
      />
      <Input
        label="Days to keep old runs"
        placeholder="For ever"
        value={runs}
        onChange={setRuns}
        hint="With the logs of updates and deliveries. The table and each record’s history stay."
      />
      {(captures || runs) && (
        <Banner tone="warn">What is older is deleted within minutes, and for good.</Banner>
      )}
    </Dialog>
  );
}
