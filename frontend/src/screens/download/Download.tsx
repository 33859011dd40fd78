import { useState } from "preact/hooks";
import { count } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { Menu } from "../../kit/Menu";
import { useAction } from "../../kit/useAction";
import { tabAddress } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import type { Check } from "../runs/api";
import { checkDraft, type Form, save } from "./api";
import { ExportChoices, ExportDialog } from "./ExportDialog";
import { DraftDownload, isDoubtful, ProjectDownload } from "./TableDialog";

/** The draft's files. Those of a run or a version are on its own screen. */
export function Download() {
  const { pageSet } = usePageSet();
  const [dialog, setDialog] = useState<{ known?: Check }>();
  const [form, setForm] = useState<Form>();
  const address = `/api/v1/page-sets/${pageSet.id}`;
  const [saveIfSound, isChecking] = useAction(async (event: Event) => {
    event.preventDefault();
    const known = await checkDraft(pageSet.id);
    if (isDoubtful(known)) setDialog({ known });
    else save(`${address}/records.csv`);
  });
  if (!pageSet.has_draft) return null;
  return (
    <>
      <Menu icon="download" label={isChecking ? "Checking…" : "Download"} look="primary">
        <a href={`${address}/records.csv`} download onClick={saveIfSound}>
          Records as CSV
          <span class="hint">
            The draft on {count(pageSet.page_count, "page")}, with each page's status
          </span>
        </a>
        <button type="button" onClick={() => setDialog({})}>
          Records, with options…
          <span class="hint">Excel, JSON lines, or a column of doubts</span>
        </button>
        <a href={`${address}/extractor.json`} download>
          Extractor file
          <span class="hint">
            The draft, for <code>trinity-studio extract</code> and Python
          </span>
        </a>
        <ExportChoices onChoose={setForm} />
        <a href={tabAddress(pageSet, "runs")}>
          From a run…
          <span class="hint">What a published version gave</span>
        </a>
      </Menu>
      {dialog && <DraftDownload {...dialog} onClose={() => setDialog(undefined)} />}
      {form && (
        <ExportDialog form={form} of={{ pageSet: pageSet.id }} onClose={() => setForm(undefined)} />
      )}
    </>
  );
}

export function DownloadProject() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="button" onClick={() => setOpen(true)}>
        <Icon name="download" />
        Download the table
      </button>
      {open && <ProjectDownload onClose={() => setOpen(false)} />}
    </>
  );
}
