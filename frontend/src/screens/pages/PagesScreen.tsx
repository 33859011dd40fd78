import "./pages.css";
import { useState } from "preact/hooks";
import { usePageSet } from "../../shell/scopes";
import { LearnCard } from "./LearnCard";
import { PageList } from "./PageList";
import { Upload } from "./Upload";

export function PagesScreen() {
  const { pageSet } = usePageSet();
  const [chosen, setChosen] = useState<number[]>([]);
  return (
    <div class="sheet">
      <div class="with-aside">
        <div class="stack">
          <Upload />
          {pageSet.page_count > 0 && <PageList chosen={chosen} onChoose={setChosen} />}
        </div>
        <LearnCard chosen={chosen} onClearChosen={() => setChosen([])} />
      </div>
    </div>
  );
}
