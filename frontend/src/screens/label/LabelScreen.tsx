import "./label.css";
import { useMemo } from "preact/hooks";
import type { Draft } from "../../api/types";
import { type Resource, useResource } from "../../api/useResource";
import { Loaded } from "../../kit/Loaded";
import { Split } from "../../kit/Split";
import { NotLearnt } from "../../shell/NotLearnt";
import { usePageSet } from "../../shell/scopes";
import { useCurrentPage } from "../../shell/useCurrentPage";
import { type Group, listGroups } from "./api";
import { FieldBar } from "./FieldBar";
import { GroupList } from "./GroupList";
import { MarkedPage } from "./MarkedPage";
import { Results } from "./Results";
import { Spotlight } from "./Spotlight";
import { type Editing, fieldsByGroup, useDraft } from "./useDraft";
import { afterTheRows } from "./useTally";

export function LabelScreen() {
  const { pageSet } = usePageSet();
  return pageSet.has_draft && pageSet.page_count ? <WithDraft /> : <NotLearnt />;
}

function WithDraft() {
  const { pageSet } = usePageSet();
  const [draft, editing] = useDraft();
  const template = draft.data?.template;
  const groups: Resource<Group[] | undefined> = useResource(async () => {
    if (groups.data) await afterTheRows();
    return template ? listGroups(pageSet.id) : undefined;
  }, [template]);
  return (
    <Loaded resource={draft}>
      {(current) => (
        <Loaded resource={groups}>
          {(list) => <Bench draft={current} groups={list || []} editing={editing} />}
        </Loaded>
      )}
    </Loaded>
  );
}

function Bench({ draft, groups, editing }: { draft: Draft; groups: Group[]; editing: Editing }) {
  const page = useCurrentPage();
  const fieldsOf = useMemo(() => fieldsByGroup(draft.labels), [draft]);
  const stamp = String(draft.revision);
  const shared = { draft, groups, fieldsOf, stamp, edit: editing.edit };
  return (
    <Spotlight>
      <Split label="Height of the results" stacked initial={62}>
        <Split label="Width of the page" initial={58}>
          <div class="pane">
            <Loaded resource={page}>
              {(current) => <MarkedPage page={current} onPick={editing.pick} {...shared} />}
            </Loaded>
          </div>
          <div class="pane">
            <FieldBar draft={draft} groups={groups} editing={editing} />
            <GroupList {...shared} />
          </div>
        </Split>
        <Results page={page.data} {...shared} />
      </Split>
    </Spotlight>
  );
}
