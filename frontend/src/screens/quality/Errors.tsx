import { useEffect, useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Empty } from "../../kit/Empty";
import { FieldTag } from "../../kit/FieldTag";
import { count } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { Pager } from "../../kit/Pager";
import { navigate } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { addressWith, KINDS } from "./address";
import { type Filter, listMismatches, type Mismatch, type Scope, type Scores } from "./api";
import { Compared, KindBadge } from "./Fault";

const ERRORS_SHOWN = 10;

export function Errors({ scores, filter }: { scores: Scores; filter: Filter }) {
  const { pageSet } = usePageSet();
  const [offset, setOffset] = useState(0);
  useEffect(() => setOffset(0), [scores, filter.field, filter.kind]);
  const found = useResource(
    () => listMismatches(pageSet.id, { ...filter, offset, limit: ERRORS_SHOWN }),
    [scores, filter.field, filter.kind, offset],
  );

  if (scores.mismatch_count === 0) {
    return (
      <section class="card">
        <Empty icon="check" title="No errors">
          On these pages the extractor gives exactly the annotated values.
        </Empty>
      </section>
    );
  }
  const total = found.data?.count ?? scores.mismatch_count;
  const fields = scores.by_field.map(({ field }): Option => [field, field]);
  return (
    <section class="card">
      <div class="bar">
        <h2 class="fill">{count(total, "error")}</h2>
        <Pager
          noun="errors"
          offset={offset}
          size={ERRORS_SHOWN}
          total={total}
          onChange={setOffset}
        />
        <Narrow by="field" value={filter.field} options={fields} />
        <Narrow by="kind" value={filter.kind} options={Object.entries(KINDS)} />
      </div>
      <Loaded resource={found}>
        {({ results }) =>
          results.length ? (
            <Table errors={results} scope={filter.scope} />
          ) : (
            <p class="padded muted">None of the errors is of that field and kind.</p>
          )
        }
      </Loaded>
    </section>
  );
}

type Option = [value: string, caption: string];

function Narrow(props: { by: "field" | "kind"; value?: string; options: Option[] }) {
  const { by, value = "", options } = props;
  const narrow = (to: string) => navigate(addressWith({ [by]: to }), { replace: true });
  return (
    <select
      aria-label={`Errors by ${by}`}
      value={value}
      onChange={(event) => narrow(event.currentTarget.value)}
    >
      <option value="">All {by}s</option>
      {options.map(([option, caption]) => (
        <option key={option} value={option}>
          {caption}
        </option>
      ))}
    </select>
  );
}

function Table({ errors, scope }: { errors: Mismatch[]; scope: Scope }) {
  return (
    <table class="table errors" aria-label="Errors">
      <thead>
        <tr>
          <th>Page</th>
          <th>Field</th>
          <th>Kind</th>
          <th>Expected</th>
          <th>Extracted</th>
        </tr>
      </thead>
      <tbody>
        {errors.map(({ page, page_name, index, field, kind, expected, extracted }) => (
          <tr key={`${page} ${index}`}>
            <td class="clip">
              <a
                href={addressWith({ scope, page, error: index })}
                aria-label={`Open in ${page_name}: ${field}, ${KINDS[kind]}`}
              >
                {page_name}
              </a>
            </td>
            <td>
              <FieldTag name={field} />
            </td>
            <td>
              <KindBadge kind={kind} />
            </td>
            <td>
              <Compared text={expected} other={extracted} />
            </td>
            <td>
              <Compared text={extracted} other={expected} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
