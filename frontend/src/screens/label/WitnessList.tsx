import { FieldTag, useTint } from "../../kit/FieldTag";
import { legible } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { own } from "../../kit/own";
import { useCan } from "../../shell/access";
import type { Witness } from "./api";
import { Reading } from "./Reading";
import type { EditDraft } from "./useDraft";

const PARTS = { page: "Page", head: "Head", "json-ld": "JSON-LD", script: "Script" };

interface Props {
  /** Nothing while they load. */
  found?: { page: number; witnesses: Witness[] };
  /** The fields in doubt on the page, which come first. */
  doubted: string[];
  edit: EditDraft;
}

/** The places in which the site states each field, and what they say on the page on screen. */
export function WitnessList({ found, doubted, edit }: Props) {
  const tint = useTint();
  const all = found?.witnesses.map(({ field }) => field) ?? [];
  const fields = [...new Set([...doubted.filter((field) => all.includes(field)), ...all])];
  return (
    <section class="pane fill witness-list" aria-label="Witnesses">
      <p class="findings hint">Where the site states each field. They vote on its value.</p>
      <div class="scroll">
        {found &&
          fields.map((field) => {
            const witnesses = found.witnesses.filter((each) => each.field === field);
            const isLast = witnesses.filter(({ off }) => !off).length === 1;
            return (
              <div key={field} class="witnesses tinted" style={tint(field)}>
                <FieldTag name={field} />
                <ul aria-label={`Witnesses of ${field}`}>
                  {witnesses.map((witness) => (
                    <WitnessRow
                      key={witness.name}
                      page={found.page}
                      witness={witness}
                      isNeeded={isLast && !witness.off}
                      edit={edit}
                    />
                  ))}
                </ul>
              </div>
            );
          })}
        {found && fields.length === 0 && (
          <p class="padded muted">A field gets its witnesses when it is labelled.</p>
        )}
      </div>
    </section>
  );
}

interface RowProps {
  page: number;
  witness: Witness;
  isNeeded: boolean;
  edit: EditDraft;
}

function WitnessRow({ page, witness, isNeeded, edit }: RowProps) {
  const { field, name, part, place, off, values, agrees } = witness;
  const canEdit = useCan("edit");
  const where = `${own(PARTS, part) ?? part}: ${place}`;
  return (
    <li class={off ? "witness off" : "witness"}>
      <div class="row">
        {canEdit && (
          <input
            type="checkbox"
            aria-label={`Hear ${where}`}
            title={isNeeded ? "A field needs one witness" : "Whether it takes part in the vote"}
            checked={!off}
            disabled={isNeeded}
            onClick={(event) => {
              event.preventDefault(); // The box shows what is saved.
              edit(() => ({ witness: { field, name, off: !off } }));
            }}
          />
        )}
        <span>{own(PARTS, part) ?? part}</span>
        <code class="muted clip" title={place}>
          <bdi>{legible(place)}</bdi>
        </code>
        <span class="push" />
        {off && <span class="badge">off</span>}
        {agrees === null ? (
          <span class="badge">silent</span>
        ) : (
          <span class={agrees ? "badge good" : "badge warn"}>
            <Icon name={agrees ? "check" : "alert"} size={12} />
            {agrees ? "agrees" : "differs"}
          </span>
        )}
      </div>
      <Reading page={page} values={values} />
    </li>
  );
}
