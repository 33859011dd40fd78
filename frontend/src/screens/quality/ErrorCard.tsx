import { useLayoutEffect, useRef } from "preact/hooks";
import { FieldTag } from "../../kit/FieldTag";
import { count } from "../../kit/format";
import { useAction } from "../../kit/useAction";
import { useShortcut } from "../../kit/useShortcut";
import { useCan } from "../../shell/access";
import { tabAddress } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import type { Kind, PageMismatches, PlacedMismatch } from "./api";
import { Compared, KindBadge } from "./Fault";
import { type Fix, fixAnnotation, fixExtractor } from "./fixes";

const MEANINGS: Record<Kind, string> = {
  missed: "The annotation has this value, and the extractor did not give it.",
  extra: "The extractor gave a value that the annotation does not have.",
  wrong_boundary: "The extracted value starts or ends in another place.",
  wrong_field: "The annotation has the extracted value under another field:",
  wrong_record:
    "The page has this value, but not in this record, or not this many times. " +
    "If many records are like this, choose on the Label tab what makes a row.",
};

interface Props {
  error: PlacedMismatch;
  report: PageMismatches;
  current: boolean;
  onOpen: () => void;
  /** After an attempt to fix it, which may have been refused because the report was stale. */
  onChanged: (fix?: Fix) => Promise<unknown>;
}

export function ErrorCard(props: Props) {
  const { error, current, onOpen } = props;
  const card = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    if (current) card.current?.scrollIntoView({ block: "nearest" });
  }, [current]);
  return (
    <li ref={card} class="error-card" aria-current={current}>
      <button type="button" class="row" aria-expanded={current} onClick={onOpen}>
        <FieldTag name={error.field} />
        <KindBadge kind={error.kind} />
        {!current && <span class="clip muted">{error.expected ?? error.extracted}</span>}
      </button>
      {current && <Details {...props} />}
    </li>
  );
}

function Details(props: Props) {
  const { kind, expected, extracted, true_field, record, row, records } = props.error;
  return (
    <div class="stack">
      <p class="muted">
        {MEANINGS[kind]} {true_field && <FieldTag name={true_field} />}
        {records > 1 && ` It recurs in ${count(records, "record")}.`}
      </p>
      <dl class="sides">
        <div class="good">
          <dt>Expected{record !== null && `, record ${record + 1}`}</dt>
          <dd>
            <Compared text={expected} other={extracted} />
          </dd>
        </div>
        <div class="danger">
          <dt>Extracted{row !== null && `, row ${row + 1}`}</dt>
          <dd>
            <Compared text={extracted} other={expected} />
          </dd>
        </div>
      </dl>
      <Fixes {...props} />
    </div>
  );
}

function concession({ record, row, expected, extracted }: PlacedMismatch): string {
  if (record === null) return "Adds the whole extracted row to it.";
  if (row === null) return "Removes this whole record from it.";
  if (extracted === null) return "Removes the expected value from it.";
  return expected === null ? "Adds the extracted value to it." : "It takes the extracted value.";
}

function Fixes({ error, report, onChanged }: Props) {
  const { pageSet } = usePageSet();
  const [canAnnotate, canEdit] = [useCan("annotate"), useCan("edit")];
  const [attempt, busy] = useAction(async (fix: () => Promise<Fix>) => {
    let done: Fix | undefined;
    try {
      done = await fix();
    } finally {
      await onChanged(done);
    }
  });
  const blocked = error.expected !== null && !error.expected_at;
  const annotation = () => canAnnotate && !busy && attempt(() => fixAnnotation(error, report));
  const extractor = () =>
    canEdit && !busy && !blocked && attempt(() => fixExtractor(pageSet.id, error, report));
  useShortcut("a", annotation, canAnnotate ? "Fix the annotation" : undefined);
  useShortcut("e", extractor, canEdit ? "Fix the extractor" : undefined);

  const teaching = `Learns from this place${report.seen ? "" : ", and the page counts as seen"}.`;
  return (
    <div class="sides" aria-busy={busy}>
      {canAnnotate && (
        <div>
          <button type="button" class="button" onClick={annotation}>
            Fix the annotation <kbd>A</kbd>
          </button>
          <p class="hint">
            {concession(error)}
            <a href={tabAddress(pageSet, "annotate", error.page)}>Edit it yourself</a>
          </p>
        </div>
      )}
      {canEdit && (
        <div>
          <button type="button" class="button" disabled={blocked} onClick={extractor}>
            Fix the extractor <kbd>E</kbd>
          </button>
          <p class="hint">
            {blocked
              ? "The expected text is not in this page, so no extractor can find it."
              : teaching}{" "}
            <a href={tabAddress(pageSet, "label", error.page)}>Label it yourself</a>
          </p>
        </div>
      )}
    </div>
  );
}
