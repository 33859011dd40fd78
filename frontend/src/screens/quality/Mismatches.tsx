import { useEffect, useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Empty } from "../../kit/Empty";
import { FieldTag } from "../../kit/FieldTag";
import { count } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { Pager } from "../../kit/Pager";
import { tabAddress } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { listMismatches, type Mismatch, type Scope, type Scores } from "./api";

const MISMATCHES_SHOWN = 50;
const KINDS: Record<Mismatch["kind"], string> = {
  missed: "missed",
  extra: "extra",
  wrong_boundary: "wrong boundary",
  wrong_field: "wrong field",
  wrong_record: "wrong record",
};

export function Mismatches({ scores, scope }: { scores: Scores; scope: Scope }) {
  const { pageSet } = usePageSet();
  const [field, setField] = useState("");
  const [offset, setOffset] = useState(0);
  useEffect(() => setOffset(0), [scores, field]);
  const found = useResource(
    () =>
      listMismatches(pageSet.id, {
        scope,
        field: field || undefined,
        offset,
        limit: MISMATCHES_SHOWN,
      }),
    [scores, field, offset],
  );

  if (scores.mismatch_count === 0) {
    return (
      <section class="card">
        <Empty icon="check" title="No mismatches">
          On these pages the extractor gives exactly the annotated values.
        </Empty>
      </section>
    );
  }
  const total = found.data?.count ?? scores.mismatch_count;
  return (
    <section class="card">
      <div class="bar">
        <h2 class="fill">{count(total, "mismatch", "mismatches")}</h2>
        <Pager
          noun="mismatches"
          offset={offset}
          size={MISMATCHES_SHOWN}
          total={total}
          onChange={setOffset}
        />
        <select
          aria-label="Field"
          value={field}
          onChange={(event) => setField(event.currentTarget.value)}
        >
          <option value="">All fields</option>
          {scores.by_field.map((score) => (
            <option key={score.field} value={score.field}>
              {score.field}
            </option>
          ))}
        </select>
      </div>
      <Loaded resource={found}>
        {({ results }) => (
          <table class="table mismatches" aria-label="Mismatches">
            <thead>
              <tr>
                <th>Page</th>
                <th>Field</th>
                <th>Kind</th>
                <th class="compared">Annotated</th>
                <th class="compared">Extracted</th>
                <th>Open in</th>
              </tr>
            </thead>
            <tbody>
              {results.map((mismatch, index) => (
                <Row key={index} mismatch={mismatch} />
              ))}
            </tbody>
          </table>
        )}
      </Loaded>
    </section>
  );
}

function Row({
  mismatch: { page, page_name, field, kind, expected, extracted },
}: {
  mismatch: Mismatch;
}) {
  const { pageSet } = usePageSet();
  return (
    <tr>
      <td class="clip" title={page_name}>
        {page_name}
      </td>
      <td>
        <FieldTag name={field} />
      </td>
      <td>
        <span class={kind === "missed" ? "badge warn" : "badge danger"}>{KINDS[kind]}</span>
      </td>
      <Compared text={expected} other={extracted} />
      <Compared text={extracted} other={expected} />
      <td>
        <a href={tabAddress(pageSet, "label", page)}>Label</a> ·{" "}
        <a href={tabAddress(pageSet, "annotate", page)}>Annotate</a>
      </td>
    </tr>
  );
}

/** A value, marking what it has beyond the other one if it contains that. */
function Compared({ text, other }: { text: string | null; other: string | null }) {
  if (text === null) return <td class="muted">nothing</td>;
  const start = other ? text.indexOf(other) : -1;
  if (!other || start < 0) return <td>{text}</td>;
  return (
    <td>
      <mark>{text.slice(0, start)}</mark>
      {other}
      <mark>{text.slice(start + other.length)}</mark>
    </td>
  );
}
