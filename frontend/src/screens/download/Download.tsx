import { useState } from "preact/hooks";
import { count } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { Menu } from "../../kit/Menu";
import { tabAddress } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { ProjectDownload } from "./TableDialog";

/** The draft's files. Those of a run or a version are on its own screen. */
export function Download() {
  const { pageSet } = usePageSet();
  if (!pageSet.has_draft) return null;
  const address = `/api/v1/page-sets/${pageSet.id}`;
  return (
    <Menu icon="download" label="Download" look="primary">
      <a href={`${address}/records.csv`} download>
        Records as CSV
        <span class="hint">
          The draft on {count(pageSet.page_count, "page")}, with each page's status
        </span>
      </a>
      <a href={`${address}/extractor.json`} download>
        Extractor file
        <span class="hint">
          The draft, for <code>trinity-studio extract</code> and Python
        </span>
      </a>
      <a href={tabAddress(pageSet, "runs")}>
        From a run…
        <span class="hint">CSV, Excel or JSON lines, checked for drift</span>
      </a>
    </Menu>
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
