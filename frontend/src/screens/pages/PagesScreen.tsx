import "./pages.css";
import { useState } from "preact/hooks";
import { Empty } from "../../kit/Empty";
import { useCan } from "../../shell/access";
import { JobStatus } from "../../shell/JobStatus";
import { usePageSet } from "../../shell/scopes";
import { SiteCard } from "../project/SiteCard";
import { Batches } from "./Batches";
import { LearnCard } from "./LearnCard";
import type { Narrowing } from "./listing";
import { PageList } from "./PageList";
import { Shells } from "./Shells";
import { Uploader } from "./Uploader";

const WELCOME =
  "Use pages of one kind from one site. Ten or more, with varied content, learn best.";

export function PagesScreen() {
  const { pageSet, reloadPageSet } = usePageSet();
  const canEdit = useCan("edit");
  const [chosen, setChosen] = useState<number[]>([]);
  const [narrowing, narrow] = useState<Narrowing>();
  const [changes, setChanges] = useState(0);
  const hasPages = pageSet.page_count > 0;

  function onAdded() {
    setChanges((count) => count + 1);
    return reloadPageSet();
  }
  function onDeleted() {
    setChosen([]);
    narrow(undefined);
    return onAdded();
  }

  if (!canEdit && !hasPages) {
    return (
      <Empty icon="page" title="No pages yet">
        An editor of the project can add some.
      </Empty>
    );
  }
  const shared = { changes, narrowing, onNarrow: narrow, onDeleted };
  return (
    <div class="sheet">
      <div class="with-aside">
        <div class="stack">
          {canEdit && (
            <Uploader pageSet={pageSet.id} welcome={!hasPages && WELCOME} onAdded={onAdded} />
          )}
          <Shells {...shared} />
          {hasPages && <PageList {...shared} chosen={chosen} onChoose={setChosen} />}
        </div>
        <div class="stack">
          {canEdit ? (
            <LearnCard chosen={chosen} onClearChosen={() => setChosen([])} />
          ) : (
            <JobStatus />
          )}
          {canEdit && hasPages && <SiteCard />}
          <Batches {...shared} />
        </div>
      </div>
    </div>
  );
}
