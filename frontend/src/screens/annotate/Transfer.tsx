import { useState } from "preact/hooks";
import { Banner } from "../../kit/Banner";
import { FileButton } from "../../kit/FileButton";
import { count, number } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { messageOf } from "../../kit/toasts";
import { useAction } from "../../kit/useAction";
import { usePageSet, useProject } from "../../shell/scopes";
import { exportUrl, type ImportReport, importAnnotations } from "./api";

/** Annotations in from a file, and out to one. */
export function Transfer({ onImported }: { onImported: () => void }) {
  const { reloadProject } = useProject();
  const { pageSet, reloadPageSet } = usePageSet();
  const [outcome, setOutcome] = useState<{ report?: ImportReport; error?: string }>({});
  const dismiss = () => setOutcome({});
  const [importFile, busy] = useAction(
    async ([file]: File[]) => {
      if (!file) return;
      dismiss();
      const report = await importAnnotations(pageSet.id, file);
      await Promise.all([reloadProject(), reloadPageSet()]);
      setOutcome({ report });
      onImported();
    },
    (error) => setOutcome({ error: messageOf(error) }),
  );

  return (
    <>
      <div class="bar">
        <span class="muted fill">
          {number(pageSet.annotation_count)} of {count(pageSet.page_count, "page")} annotated
        </span>
        <FileButton disabled={busy} onFiles={importFile}>
          <Icon name="upload" />
          {busy ? "Importing…" : "Import JSONL or CSV"}
        </FileButton>
        {pageSet.annotation_count > 0 && (
          <a class="button" href={exportUrl(pageSet.id)} download>
            <Icon name="download" />
            Export
          </a>
        )}
      </div>
      {outcome.error && (
        <Banner tone="danger" onDismiss={dismiss}>
          {outcome.error}
        </Banner>
      )}
      {outcome.report && <Report report={outcome.report} onDismiss={dismiss} />}
    </>
  );
}

function Report({ report, onDismiss }: { report: ImportReport; onDismiss: () => void }) {
  const { imported, replaced, new_fields, problems } = report;
  return (
    <Banner tone={problems.length || !imported ? "warn" : "good"} onDismiss={onDismiss}>
      <strong>Imported the annotations of {count(imported, "page")}.</strong>
      {replaced > 0 && ` ${number(replaced)} replaced an earlier one.`}
      {new_fields.length > 0 && ` New fields: ${new_fields.join(", ")}.`}
      {problems.length > 0 && (
        <details open>
          <summary>{count(problems.length, "problem")}</summary>
          <ul class="notes" tabIndex={0}>
            {problems.map(({ row, message }, index) => (
              <li key={index}>
                {row !== null && <strong>Row {row}: </strong>}
                {message}
              </li>
            ))}
          </ul>
        </details>
      )}
    </Banner>
  );
}
