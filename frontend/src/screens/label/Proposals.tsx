import "./proposals.css";
import type { Draft } from "../../api/types";
import { FieldTag } from "../../kit/FieldTag";
import { count } from "../../kit/format";
import { Icon, IconButton } from "../../kit/Icon";
import { useAction } from "../../kit/useAction";
import { useCan } from "../../shell/access";
import { usePageSet } from "../../shell/scopes";
import { acceptProposals } from "../project/api";
import type { Editing } from "./useDraft";

/** The labels that the studio proposed, and that nobody has accepted yet. */
export function Proposals({ draft, editing }: { draft: Draft; editing: Editing }) {
  const { restamp } = usePageSet();
  const canEdit = useCan("edit");
  const [accept, busy] = useAction((names?: string[]) =>
    acceptProposals(draft.page_set, { names, revision: draft.revision }).finally(restamp),
  );
  const refuse = (name: string) =>
    editing.edit(({ labels }) => ({ labels: { ...labels, [name]: [] } }));
  const proposed = Object.entries(draft.proposed);
  if (!proposed.length) return null;
  return (
    <section class="banner proposals" aria-label="Proposals">
      <Icon name="spark" />
      <details>
        <summary>{count(proposed.length, "label is", "labels are")} proposed. See why</summary>
        <ul>
          {proposed.map(([name, reason]) => (
            <li key={name} class="row">
              <FieldTag name={name} />
              <span class="hint fill">{reason}</span>
              {canEdit && (
                <>
                  <IconButton
                    icon="check"
                    label={`Accept ${name}`}
                    onClick={() => accept([name])}
                  />
                  <IconButton
                    icon="close"
                    label={`Leave ${name} empty`}
                    onClick={() => refuse(name)}
                  />
                </>
              )}
            </li>
          ))}
        </ul>
      </details>
      {canEdit && (
        <button type="button" class="button primary" disabled={busy} onClick={() => accept()}>
          Accept all
        </button>
      )}
    </section>
  );
}
