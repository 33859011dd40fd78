import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Dialog } from "../../kit/Dialog";
import { count } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { notify } from "../../kit/toasts";
import { usePageSet } from "../../shell/scopes";
import { assign, listAnnotators } from "./api";

const USUAL_SHARE = 10;

export function Assign({ onAssigned, onClose }: { onAssigned: () => void; onClose: () => void }) {
  const { pageSet } = usePageSet();
  const members = useResource(() => listAnnotators(pageSet.project), []);
  const [chosen, setChosen] = useState<number>();
  const [wanted, setWanted] = useState(String(USUAL_SHARE));
  const [second, setSecond] = useState(false);

  async function submit() {
    const member = members.data?.find(({ user }) => user.id === chosen);
    if (!member) throw new Error("Choose a member.");
    const body = { user: member.user.id, count: Number(wanted), second_opinion: second };
    const { assigned } = await assign(pageSet.id, body);
    notify(`Assigned ${count(assigned, "page")} to ${member.user.username}.`);
    onAssigned();
  }

  return (
    <Loaded resource={members}>
      {(able) => (
        <Dialog title="Assign pages" action="Assign" onSubmit={submit} onClose={onClose}>
          <label class="control">
            <span class="control-name">Member</span>
            <select required onChange={(event) => setChosen(Number(event.currentTarget.value))}>
              <option value="">Choose…</option>
              {able.map(({ user }) => (
                <option key={user.id} value={user.id}>
                  {user.username}
                </option>
              ))}
            </select>
          </label>
          <label class="control">
            <span class="control-name">Pages, drawn at random</span>
            <input
              type="number"
              required
              min={1}
              value={wanted}
              onInput={(event) => setWanted(event.currentTarget.value)}
            />
          </label>
          <label class="row">
            <input type="checkbox" checked={second} onChange={() => setSecond(!second)} />
            For a second opinion, on pages that someone else annotates
          </label>
        </Dialog>
      )}
    </Loaded>
  );
}
