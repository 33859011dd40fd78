import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { Dialog } from "../../kit/Dialog";
import { FieldTag } from "../../kit/FieldTag";
import { count, number } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { useAction } from "../../kit/useAction";
import { Can } from "../../shell/access";
import { useProject } from "../../shell/scopes";
import { type Fit, setKey, suggestKey } from "./api";

function verdict({ tried, empty, repeated }: Fit): string {
  if (!tried) return "";
  if (!empty && !repeated) return `differs in all ${count(tried, "record")} tried`;
  const faults = [empty && `${number(empty)} empty`, repeated && `${number(repeated)} repeated`];
  return `${faults.filter(Boolean).join(" and ")}, of ${number(tried)}`;
}

export function KeyOffer({ onSet }: { onSet: () => Promise<unknown> }) {
  const { project } = useProject();
  const found = useResource(() => suggestKey(project.id), []).data?.suggestion;
  const [take, busy] = useAction((fields: string[]) => setKey(project.id, fields).then(onSet));
  const names = found?.fields.join(" and ");
  const action = found && (
    <Can ability="edit">
      <button
        type="button"
        class="button primary"
        disabled={busy}
        onClick={() => take(found.fields)}
      >
        Use {names} as the key
      </button>
    </Can>
  );
  return (
    <Banner action={action}>
      With a key to know each record by, every run tells what is new, changed and gone.
      {found && ` The likeliest is ${names} (${verdict(found)}).`}
    </Banner>
  );
}

interface Props {
  current: string[];
  onSet: () => Promise<unknown>;
  onClose: () => void;
}

export function KeyDialog({ current, onSet, onClose }: Props) {
  const { project } = useProject();
  const fits = useResource(() => suggestKey(project.id), []);
  const suggested = fits.data?.suggestion?.fields ?? [];
  const [ticked, tick] = useState(current.length ? current : undefined);
  const chosen = ticked ?? suggested;
  const isAnother = current.length > 0 && chosen.join("\n") !== current.join("\n");
  const toggle = (name: string) =>
    tick(chosen.includes(name) ? chosen.filter((each) => each !== name) : [...chosen, name]);
  return (
    <Dialog
      title="The project's key"
      action={isAnother && !chosen.length ? "Remove the key" : "Save"}
      danger={isAnother}
      onSubmit={() => setKey(project.id, chosen).then(onSet)}
      onClose={onClose}
    >
      <p class="muted">
        Tick what identifies a record and does not change, such as a code or its link. Several
        fields count together.
      </p>
      <Loaded resource={fits}>
        {({ alone }) => (
          <div class="control">
            {alone.map((fit) => {
              const [name = ""] = fit.fields;
              return (
                <label key={name} class="row">
                  <input
                    type="checkbox"
                    checked={chosen.includes(name)}
                    onChange={() => toggle(name)}
                  />
                  <FieldTag name={name} />
                  {suggested.includes(name) && <span class="badge good">suggested</span>}
                  <span class="hint push">{verdict(fit)}</span>
                </label>
              );
            })}
          </div>
        )}
      </Loaded>
      {isAnother && (
        <Banner tone="warn">
          The tables and their histories are made anew, from the last 30 runs that are still kept.
          Deliveries then count every record as new.
        </Banner>
      )}
    </Dialog>
  );
}
