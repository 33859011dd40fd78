import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { useAction } from "../../kit/useAction";
import { usePageSet } from "../../shell/scopes";
import { getSite, setRunsOnUpload } from "./api";
import { KindHint } from "./Kinds";
import { SplitDialog } from "./Moving";

/** What concerns a page set as one site of many, beside its pages. */
export function SiteCard() {
  const { pageSet, reloadPageSet } = usePageSet();
  const site = useResource(() => getSite(pageSet.id), [pageSet.page_count]);
  const [splitting, setSplitting] = useState(false);
  const [automate] = useAction((isWanted: boolean) =>
    setRunsOnUpload(pageSet.id, isWanted).then(site.set),
  );
  if (!site.data) return null;
  const { looks_like, project_kind, runs_on_upload } = site.data;
  return (
    <section class="card" aria-label="Site">
      <div class="bar">
        <h2>This site</h2>
        {pageSet.page_count > 1 && (
          <button type="button" class="button quiet push" onClick={() => setSplitting(true)}>
            Split…
          </button>
        )}
      </div>
      <div class="stack padded">
        {looks_like && (
          <KindHint
            kind={looks_like}
            subject="These"
            current={project_kind}
            pageSets={[pageSet.id]}
            onTaken={() => Promise.all([site.reload(), reloadPageSet()])}
          />
        )}
        <label class="row">
          <input
            type="checkbox"
            checked={runs_on_upload}
            onChange={(event) => automate(event.currentTarget.checked)}
          />
          Run the published version on each upload
        </label>
      </div>
      {splitting && <SplitDialog onClose={() => setSplitting(false)} />}
    </section>
  );
}
