import { useState } from "preact/hooks";
import { pageSets } from "../../api/endpoints";
import { useResource } from "../../api/useResource";
import { Dialog } from "../../kit/Dialog";
import { FieldTag } from "../../kit/FieldTag";
import { Can, useCan } from "../../shell/access";
import { Confirm } from "../../shell/Confirm";
import { navigate, tabAddress } from "../../shell/routing";
import { usePageSet, useProject } from "../../shell/scopes";
import { follow, type Link, type Sourcing, unfollow } from "./api";

const SAMPLES_SHOWN = 3;

interface Props {
  sourcing: Sourcing;
  onChange: () => Promise<unknown>;
}

/** The links that are followed, and those that could be. */
export function Links({ sourcing: { follows, links }, onChange }: Props) {
  const { pageSet } = usePageSet();
  const offered = useCan("edit") ? links : [];
  const [chosen, setChosen] = useState<Link>();
  if (!follows.length && !offered.length) return null;

  return (
    <section class="card">
      <div class="bar">
        <h2>Links</h2>
        <span class="muted">Follow one to add the pages behind it to each row.</span>
      </div>
      <table class="table" aria-label="Links">
        <tbody>
          {follows.map(({ id, field, target, target_name }) => (
            <tr key={id}>
              <th scope="row" class="tight">
                <FieldTag name={field} />
              </th>
              <td class="wide clip">
                {target === pageSet.id ? (
                  "Followed as the next page"
                ) : (
                  <>
                    Followed into{" "}
                    <a href={tabAddress({ ...pageSet, id: target }, "source")}>{target_name}</a>
                  </>
                )}
              </td>
              <td class="tight number">
                <Can ability="edit">
                  <Confirm
                    action="Stop following"
                    subject={field}
                    onConfirm={() => unfollow(id).then(onChange)}
                  >
                    The pages that it led to stay, but are no longer fetched.
                  </Confirm>
                </Can>
              </td>
            </tr>
          ))}
          {offered.map((link) => (
            <tr key={link.field ?? link.group}>
              <th scope="row" class="tight">
                {link.field ? (
                  <FieldTag name={link.field} />
                ) : (
                  <span class="muted">No label yet</span>
                )}
              </th>
              <td class="wide clip">{link.samples.slice(0, SAMPLES_SHOWN).join(" · ")}</td>
              <td class="tight number">
                <button
                  type="button"
                  class="button"
                  aria-label={`Follow ${link.field ?? link.samples[0]}`}
                  onClick={() => setChosen(link)}
                >
                  Follow
                </button>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {chosen && (
        <FollowDialog link={chosen} onFollowed={onChange} onClose={() => setChosen(undefined)} />
      )}
    </section>
  );
}

interface DialogProps {
  link: Link;
  onFollowed: () => Promise<unknown>;
  onClose: () => void;
}

function FollowDialog({ link, onFollowed, onClose }: DialogProps) {
  const { pageSet } = usePageSet();
  const { reloadProject } = useProject();
  const sets = useResource(() => pageSets.list(pageSet.project), []);
  const [target, setTarget] = useState("");

  async function submit() {
    const made = await follow(pageSet.id, {
      ...(link.field ? { field: link.field } : { group: link.group }),
      target: Number(target) || undefined,
    });
    await reloadProject();
    if (made.target === pageSet.id) await onFollowed();
    else navigate(tabAddress({ ...pageSet, id: made.target }, "source"));
  }

  return (
    <Dialog title="Follow this link" action="Follow and fetch" onSubmit={submit} onClose={onClose}>
      <p class="clip muted">{link.samples[0]}</p>
      <label class="control">
        <span class="control-name">It leads to</span>
        <select value={target} onChange={(event) => setTarget(event.currentTarget.value)}>
          <option value="">Detail pages, in a new page set</option>
          <option value={pageSet.id}>The next page of this list</option>
          {sets.data
            ?.filter(({ id }) => id !== pageSet.id)
            .map(({ id, name }) => (
              <option key={id} value={id}>
                Detail pages, in {name}
              </option>
            ))}
        </select>
      </label>
      <p class="hint">In the table, each row is joined to the record of its detail page.</p>
    </Dialog>
  );
}
