import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { FieldTag } from "../../kit/FieldTag";
import { count } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { notify, notifyError } from "../../kit/toasts";
import { useAction } from "../../kit/useAction";
import { useCan } from "../../shell/access";
import { Agreement } from "./Agreement";
import { type Disagreement, getDisagreement, load, settle } from "./api";
import { fieldsOf } from "./fields";
import { marksIn, marksOf, middleOf, type PageLink } from "./marks";
import { sheetFrom } from "./sheet";

type Difference = Disagreement["differences"][number];
type Side = "first" | "second";

interface SettleProps {
  page: number;
  opinion: number;
  link: PageLink;
  onDone: () => void;
}

/** A second opinion beside the annotation. An editor decides each difference. */
export function Settle({ page, opinion, link, onDone }: SettleProps) {
  const sides = useResource(async () => {
    const [both, annotation] = await Promise.all([
      getDisagreement(opinion),
      load("annotation", page),
    ]);
    const marks = marksOf(sheetFrom(annotation), fieldsOf(annotation.project_fields));
    link.onMarks(marks, []);
    return { both, marks };
  }, [opinion]);
  return (
    <Loaded resource={sides}>
      {({ both, marks }) => (
        <Decisions
          key={`${both.revision} ${both.opinion_revision}`}
          both={both}
          onLook={(record) => {
            link.onMarks(marks, marksIn(marks, record));
            link.onShow(middleOf(marks, record));
          }}
          onStale={sides.reload}
          onDone={onDone}
        />
      )}
    </Loaded>
  );
}

interface Props {
  both: Disagreement;
  /** Shows one of the annotation's records in the page. */
  onLook: (record: number | null) => void;
  onStale: () => void;
  onDone: () => void;
}

function Decisions({ both, onLook, onStale, onDone }: Props) {
  const { id, revision, opinion_revision, differences, settled } = both;
  const canSettle = useCan("review") && both.can_settle;
  const [sides, setSides] = useState<(Side | null)[]>(differences.map(() => null));
  const undecided = sides.filter((side) => !side).length;
  const [submit, busy] = useAction(
    async () => {
      const take = sides.flatMap((side, index) => (side === "second" ? [index] : []));
      await settle(id, { revision, opinion_revision, take });
      notify("Settled. The annotation is approved.");
      onDone();
    },
    (error) => {
      notifyError(error);
      onStale();
    },
  );

  return (
    <>
      <div class="bar">
        <h2 class="fill">{settled ? "Settled" : count(differences.length, "difference")}</h2>
        <button type="button" class="button" onClick={onDone}>
          Back to the annotation
        </button>
        {canSettle && (
          <button
            type="button"
            class="button primary"
            disabled={busy || undecided > 0}
            onClick={submit}
          >
            {undecided ? `${undecided} to decide` : "Settle and approve"}
          </button>
        )}
      </div>
      <div class="scroll annotation" tabIndex={0}>
        {differences.map((difference, index) => (
          <fieldset
            key={index}
            class="card difference"
            disabled={!canSettle}
            onFocusIn={() => onLook(difference.first_record)}
            onPointerEnter={() => onLook(difference.first_record)}
          >
            <legend>{titleOf(difference)}</legend>
            {(["first", "second"] as const).map((side) => (
              <label key={side}>
                <input
                  type="radio"
                  hidden={!canSettle}
                  name={`difference-${index}`}
                  checked={sides[index] === side}
                  onChange={() => setSides(sides.with(index, side))}
                />
                <strong class="clip">{both[`${side}_author`] ?? "A former member"}</strong>
                <Values
                  record={difference[side]}
                  otherwise={difference.field ? "No value" : "No such record"}
                />
              </label>
            ))}
          </fieldset>
        ))}
        {both.by_field.length > 0 && (
          <div class="card">
            <Agreement fields={both.by_field} />
          </div>
        )}
      </div>
    </>
  );
}

function titleOf({ field, first_record }: Difference): string {
  if (first_record === null) return "A further record";
  return field === null
    ? `Record ${first_record + 1}`
    : `The ${field} of record ${first_record + 1}`;
}

function Values({ record, otherwise }: { record: Difference[Side]; otherwise: string }) {
  const cells = Object.entries(record);
  if (!cells.length) return <span class="muted">{otherwise}</span>;
  return (
    <span>
      {cells.map(([field, texts]) => (
        <span key={field} class="difference-cell">
          {cells.length > 1 && <FieldTag name={field} />} {texts.join(" · ")}
        </span>
      ))}
    </span>
  );
}
