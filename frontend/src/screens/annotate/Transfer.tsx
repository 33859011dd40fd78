import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { FileButton } from "../../kit/FileButton";
import { count, number } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { Menu } from "../../kit/Menu";
import { Can } from "../../shell/access";
import { LabelFromAnnotations } from "../../shell/LabelFromAnnotations";
import { tabAddress } from "../../shell/routing";
import { usePageSet, useProject } from "../../shell/scopes";
import { exportUrl, type ImportReport, listSteps } from "./api";
import { useMoveStep } from "./History";
import { ImportDialog, Problems } from "./ImportDialog";

const FORMATS = [
  ["jsonl", "JSONL", "Keeps everything, also each value's place"],
  ["xlsx", "xlsx", "To correct in a spreadsheet and import again"],
  ["csv", "CSV", "A row for each record"],
] as const;

/** An import with more steps than this after it is left to the history. */
const RECENT_STEPS = { offset: 0, limit: 50 };

interface Props {
  /** Changes when the open page is saved, undone or redone. */
  stamp: unknown;
  onImported: () => void;
}

/** The set's annotations as a whole: in from a file, out to one, and on to the extractor. */
export function Transfer({ stamp, onImported }: Props) {
  const { reloadProject } = useProject();
  const { pageSet, reloadPageSet } = usePageSet();
  const [file, setFile] = useState<File>();
  const [report, setReport] = useState<ImportReport>();
  const [move, busy] = useMoveStep(() => {
    setReport(undefined);
    onImported();
  });

  const step = report?.step;
  const spent = useResource(async () => {
    if (!step) return undefined;
    const { results } = await listSteps(pageSet.id, RECENT_STEPS);
    return results.some(({ id, can_undo }) => id === step && can_undo) ? undefined : step;
  }, [step, stamp]).data;
  const isSpent = spent !== undefined && spent === step;

  async function show(done: ImportReport) {
    await Promise.all([reloadProject(), reloadPageSet()]);
    setReport(done);
    onImported();
  }

  return (
    <>
      <div class="bar annotate-bar">
        <a
          class="fill"
          href={`${tabAddress(pageSet, "annotate")}?view=team`}
          title="Progress, assignments, agreement and history"
        >
          Progress: {number(pageSet.annotation_count)} of {number(pageSet.page_count)}
        </a>
        <LabelFromAnnotations />
        <Can ability="edit">
          <FileButton onFiles={([chosen]) => setFile(chosen)}>
            <Icon name="upload" />
            Import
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
      {file && <ImportDialog file={file} onImported={show} onClose={() => setFile(undefined)} />}
      {report && !isSpent && (
        <Banner
          tone="good"
          action={
            <button
              type="button"
              class="button"
              disabled={busy || !report.step}
              onClick={() => report.step && move(report.step, "undo")}
            >
              Undo the import
            </button>
          }
          onDismiss={() => setReport(undefined)}
        >
          <strong>The import changed {count(report.changed, "page")}.</strong>
          {report.kept > 0 && ` ${count(report.kept, "page stays", "pages stay")} unlike the file.`}
          <Problems problems={report.problems} open={false} />
        </Banner>
      )}
    </>
  );
}
