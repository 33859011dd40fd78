import { useState } from "preact/hooks";
import { Banner } from "../../kit/Banner";
import { FileButton } from "../../kit/FileButton";
import { count, number } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { Menu } from "../../kit/Menu";
import { messageOf } from "../../kit/toasts";
import { useAction } from "../../kit/useAction";
import { Can } from "../../shell/access";
import { LabelFromAnnotations } from "../../shell/LabelFromAnnotations";
import { tabAddress } from "../../shell/routing";
import { usePageSet, useProject } from "../../shell/scopes";
import { exportUrl, type ImportReport, importAnnotations } from "./api";

const FORMATS = [
  ["jsonl", "JSONL", "Keeps everything, also each value's place"],
  ["xlsx", "xlsx", "To correct in a spreadsheet and import again"],
  ["csv", "CSV", "A row for each record"],
] as const;
const PROBLEMS_SHOWN = 500;

/** The set's annotations as a whole: in from a file, out to one, and on to the extractor. */
export function Transfer({ onImported }: { onImported: () => void }) {
  const { reloadProject } = useProject();
  const { pageSet, reloadPageSet } = usePageSet();
  const [outcome, setOutcome] = useState<{ report?: ImportReport; file?: File; error?: string }>(
    {},
  );
  const dismiss = () => setOutcome({});
  const [importFile, busy] = useAction(
    async (file: File | undefined, keep: boolean) => {
      if (!file) return;
      dismiss();
      const report = await importAnnotations(pageSet.id, file, keep);
      await Promise.all([reloadProject(), reloadPageSet()]);
      setOutcome({ report, file });
      onImported();
    },
    (error) => setOutcome({ error: messageOf(error) }),
  );

  return (
    <>
      <div class="bar annotate-bar">
        <a
          class="fill"
          href={`${tabAddress(pageSet, "annotate")}?view=team`}
          title="Progress, assignments and agreement"
        >
          Progress: {number(pageSet.annotation_count)} of {number(pageSet.page_count)}
        </a>
        <LabelFromAnnotations />
        <Can ability="edit">
          <FileButton disabled={busy} onFiles={([file]) => importFile(file, true)}>
            <Icon name="upload" />
            {busy ? "Importing…" : "Import"}
          </FileButton>
        </Can>
        {pageSet.annotation_count > 0 && (
          <Menu icon="download" label="Export">
            {FORMATS.map(([format, name, hint]) => (
              <a key={format} href={exportUrl(pageSet.id, format)} download>
                {name}
                <span class="hint">{hint}</span>
              </a>
            ))}
          </Menu>
        )}
      </div>
      {outcome.error && (
        <Banner tone="danger" onDismiss={dismiss}>
          {outcome.error} Nothing was imported.
        </Banner>
      )}
      {outcome.report && (
        <Report
          report={outcome.report}
          onReplace={() => importFile(outcome.file, false)}
          onDismiss={dismiss}
        />
      )}
    </>
  );
}

interface ReportProps {
  report: ImportReport;
  onReplace: () => void;
  onDismiss: () => void;
}

function Report({ report, onReplace, onDismiss }: ReportProps) {
  const { imported, replaced, kept, new_fields, problems } = report;
  return (
    <Banner tone={problems.length || kept || !imported ? "warn" : "good"} onDismiss={onDismiss}>
      <strong>Imported the annotations of {count(imported, "page")}.</strong>
      {replaced > 0 && ` ${number(replaced)} replaced an earlier one.`}
      {new_fields.length > 0 && ` New fields: ${new_fields.join(", ")}.`}
      {kept > 0 && (
        <p class="row wrap remedies">
          {count(kept, "page is", "pages are")} annotated otherwise here, and stayed so.
          <button type="button" class="button" onClick={onReplace}>
            Replace with the file's
          </button>
        </p>
      )}
      {problems.length > 0 && (
        <details open>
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
      )}
    </Banner>
  );
}
