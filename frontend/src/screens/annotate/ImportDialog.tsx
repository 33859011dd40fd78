import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Dialog } from "../../kit/Dialog";
import { FieldTag } from "../../kit/FieldTag";
import { count, number } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { usePageSet } from "../../shell/scopes";
import { type ImportReport, importAnnotations } from "./api";

const PROBLEMS_SHOWN = 500;
const VALUES_SHOWN = 3;
const OUTCOMES = {
  replaced: ["danger", "replaced"],
  kept: ["warn", "kept"],
  extended: ["good", "added to"],
  new: ["good", "new"],
  same: ["", "the same"],
} as const;

interface Props {
  file: File;
  onImported: (report: ImportReport) => Promise<unknown>;
  onClose: () => void;
}

/** Shows what a file would change. Only then is it merged, and only if that still holds. */
export function ImportDialog({ file, onImported, onClose }: Props) {
  const { pageSet } = usePageSet();
  const [wanted, setWanted] = useState({ keep: true, empty_rows: false });
  const preview = useResource(async () => {
    const report = await importAnnotations(pageSet.id, file, { ...wanted, preview: true });
    return { options: wanted, report };
  }, [wanted]);
  const shown = preview.data;

  async function submit() {
    if (shown?.options !== wanted) throw new Error("Wait until the changes are shown.");
    const options = { ...wanted, stamp: shown.report.stamp };
    const report = await importAnnotations(pageSet.id, file, options).catch(async (error) => {
      await preview.reload();
      throw error;
    });
    await onImported(report);
  }

  const changed = shown?.report.changed;
  return (
    <Dialog
      title={`Import ${file.name}`}
      action={changed ? `Change ${count(changed, "page")}` : "Close"}
      onSubmit={changed ? submit : undefined}
      onClose={onClose}
    >
      <div class="import-preview stack" aria-busy={shown && shown.options !== wanted}>
        <Loaded resource={preview}>
          {({ report }) => (
            <>
              <Summary report={report} />
              {(report.kept > 0 || !wanted.keep) && (
                <label class="row">
                  <input
                    type="checkbox"
                    checked={!wanted.keep}
                    onChange={() => setWanted({ ...wanted, keep: !wanted.keep })}
                  />
                  Where a page is annotated otherwise, take the file's values
                </label>
              )}
              {report.unfilled > 0 && (
                <label class="row">
                  <input
                    type="checkbox"
                    checked={wanted.empty_rows}
                    onChange={() => setWanted({ ...wanted, empty_rows: !wanted.empty_rows })}
                  />
                  Take {count(report.unfilled, "empty row")} to mean that the page has no values
                </label>
              )}
              <Changes report={report} />
              <Problems problems={report.problems} />
            </>
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}

function Summary({ report }: { report: ImportReport }) {
  const { changed, extended, replaced, kept, same, approvals_lost, new_fields } = report;
  const lines = [
    report.new && `${count(report.new, "page gets", "pages get")} a first annotation.`,
    extended && `${count(extended, "page is", "pages are")} added to, with nothing lost.`,
    replaced && `${count(replaced, "page has", "pages have")} values replaced.`,
    kept && `${count(kept, "page keeps", "pages keep")} values that are not the file's.`,
    same && `${count(same, "page is", "pages are")} already as in the file.`,
    approvals_lost && `${count(approvals_lost, "page")} will need approving again.`,
    new_fields.length && `New fields: ${new_fields.join(", ")}.`,
    changed ? "You can undo the import." : "Nothing will change.",
  ];
  return <p role="status">{lines.filter(Boolean).join(" ")}</p>;
}

function Changes({ report }: { report: ImportReport }) {
  const { pages } = report;
  const unlisted = report.imported + report.kept - report.same - pages.length;
  if (!pages.length) return null;
  return (
    <div class="card import-changes" tabIndex={0}>
      <table class="table" aria-label="Changes">
        <tbody>
          {pages.map(({ page, name, outcome, removed, added }) => (
            <tr key={page}>
              <th scope="row" class="clip" title={name}>
                {name}
              </th>
              <td class="tight">
                <span class={`badge ${OUTCOMES[outcome][0]}`}>{OUTCOMES[outcome][1]}</span>
              </td>
              <td class="wide">
                {[...new Set([...Object.keys(removed), ...Object.keys(added)])].map((field) => (
                  <p key={field} class="clip">
                    <FieldTag name={field} /> <Values as="del" record={removed} field={field} />{" "}
                    <Values as="ins" record={added} field={field} />
                  </p>
                ))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {unlisted > 0 && <p class="padded muted">And {count(unlisted, "other page")}.</p>}
    </div>
  );
}

interface ValuesProps {
  as: "del" | "ins";
  record: Record<string, string[]>;
  field: string;
}

function Values({ as: Tag, record, field }: ValuesProps) {
  const texts = Object.hasOwn(record, field) ? (record[field] ?? []) : [];
  const shown = [...new Set(texts)].slice(0, VALUES_SHOWN);
  const more = texts.length - shown.length;
  return texts.length ? (
    <Tag title={texts.join("\n")}>
      {shown.join(" · ")}
      {more > 0 && ` and ${number(more)} more`}
    </Tag>
  ) : null;
}

export function Problems({
  problems,
  open = true,
}: Pick<ImportReport, "problems"> & { open?: boolean }) {
  if (!problems.length) return null;
  return (
    <details open={open}>
      <summary>
        {count(problems.length, "problem")}
        {problems.length > PROBLEMS_SHOWN && `, of which these are the first ${PROBLEMS_SHOWN}`}
      </summary>
      <ul class="notes" tabIndex={0}>
        {problems.slice(0, PROBLEMS_SHOWN).map(({ row, message }, index) => (
          <li key={index}>
            <strong>Row {row}: </strong>
            {message}
          </li>
        ))}
      </ul>
    </details>
  );
}
