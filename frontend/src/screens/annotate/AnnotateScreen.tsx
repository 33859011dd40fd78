import "./annotate.css";
import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Empty } from "../../kit/Empty";
import { Loaded } from "../../kit/Loaded";
import { Split } from "../../kit/Split";
import type { Mark } from "../../page-view";
import { AddField } from "../../shell/AddField";
import { NotLearnt } from "../../shell/NotLearnt";
import { PagePane } from "../../shell/PagePane";
import { usePageSet, useProject } from "../../shell/scopes";
import { type CurrentPage, useCurrentPage } from "../../shell/useCurrentPage";
import { getAnnotation } from "./api";
import { Editor } from "./Editor";
import { Transfer } from "./Transfer";

const NO_MARKS: Mark[] = [];

export function AnnotateScreen() {
  return usePageSet().pageSet.page_count ? <WithPages /> : <NotLearnt />;
}

function WithPages() {
  return <Loaded resource={useCurrentPage()}>{(page) => <Bench page={page} />}</Loaded>;
}

function Bench({ page }: { page: CurrentPage }) {
  const { fields } = useProject();
  const [imports, setImports] = useState(0);
  return (
    <Split label="Width of the page" initial={58}>
      <PagePane page={page} marks={NO_MARKS} />
      <section class="pane" aria-label="Annotation">
        <Transfer onImported={() => setImports((count) => count + 1)} />
        {fields.length ? (
          <PageAnnotation key={`${page.id} ${imports}`} page={page.id} />
        ) : (
          <Empty
            icon="tag"
            title="What should come out of this page?"
            actions={<AddField look="primary" />}
          >
            An annotation is a page's true records. Add a field and type its values, or import a
            file with a <code>page</code> column and a column for each field.
          </Empty>
        )}
      </section>
    </Split>
  );
}

function PageAnnotation({ page }: { page: number }) {
  const annotation = useResource(() => getAnnotation(page), []);
  return <Loaded resource={annotation}>{(loaded) => <Editor annotation={loaded} />}</Loaded>;
}
