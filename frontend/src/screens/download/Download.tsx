import { count } from "../../kit/format";
import { Menu } from "../../kit/Menu";
import { usePageSet } from "../../shell/scopes";

export function Download() {
  const { pageSet } = usePageSet();
  if (!pageSet.has_draft) return null;
  const address = `/api/v1/page-sets/${pageSet.id}`;
  return (
    <Menu icon="download" label="Download" look="primary">
      <a href={`${address}/records.csv`} download>
        Records as CSV
        <span class="hint">From {count(pageSet.page_count, "page")}, with each page's status</span>
      </a>
      <a href={`${address}/extractor.json`} download>
        Extractor file
        <span class="hint">
          For <code>trinity-studio extract</code> and Python
        </span>
      </a>
    </Menu>
  );
}
