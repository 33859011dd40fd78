import "./label.css";
import { useMemo } from "preact/hooks";
import type { Draft } from "../../api/types";
import { useResource } from "../../api/useResource";
import { FieldTag } from "../../kit/FieldTag";
import { Loaded } from "../../kit/Loaded";
import { own } from "../../kit/own";
import { Split } from "../../kit/Split";
import { AddField } from "../../shell/AddField";
import { LabelFromAnnotations } from "../../shell/LabelFromAnnotations";
import { NotLearnt } from "../../shell/NotLearnt";
import { usePageSet, useProject } from "../../shell/scopes";
import { useCurrentPage } from "../../shell/useCurrentPage";
import { type Group, listGroups } from "./api";
import { GroupList } from "./GroupList";
import { MarkedPage } from "./MarkedPage";
import { Results } from "./Results";
import { Spotlight } from "./Spotlight";
import { type EditDraft, fieldsByGroup, useDraft } from "./useDraft";

export function LabelScreen() {
  const { pageSet } = usePageSet();
  return pageSet.has_draft && pageSet.page_count ? <WithDraft /> : <NotLearnt />;
}

function WithDraft() {
  const { pageSet } = usePageSet();
  const [draft, edit] = useDraft();
  const template = draft.data?.template;
  const groups = useResource(async () => template && listGroups(pageSet.id), [template]);
  return (
    <Loaded resource={draft}>
      {(current) => (
        <Loaded resource={groups}>
          {(list) => <Bench draft={current} groups={list || []} edit={edit} />}
        </Loaded>
      )}
    </Loaded>
  );
}

function Bench({ draft, groups, edit }: { draft: Draft; groups: Group[]; edit: EditDraft }) {
  const page = useCurrentPage();
  const fieldsOf = useMemo(() => fieldsByGroup(draft.labels), [draft]);
  const shared = { draft, groups, fieldsOf };
  return (
    <Spotlight>
      <Split label="Height of the results" stacked initial={62}>
        <Split label="Width of the page" initial={58}>
          <div class="pane">
            <Loaded resource={page}>
              {(current) => <MarkedPage page={current} {...shared} />}
            </Loaded>
          </div>
          <div class="pane">
            <FieldBar draft={draft} />
            <GroupList key={draft.template} edit={edit} {...shared} />
          </div>
        </Split>
        <Results page={page.data} edit={edit} {...shared} />
      </Split>
    </Spotlight>
  );
}

function FieldBar({ draft }: { draft: Draft }) {
  const { fields } = useProject();
  return (
    <section class="bar field-bar" aria-label="Fields">
      {fields.map(({ name }) => {
        const groups = own(draft.labels, name) ?? [];
        return groups.length ? (
          <button key={name} type="button" class="row" data-groups={groups.join(" ")}>
            <FieldTag name={name} />
          </button>
        ) : (
          <span key={name} class="row unlabelled" title="No group feeds this field yet">
            <FieldTag name={name}>
              <span class="unseen">has no group</span>
            </FieldTag>
          </span>
        );
      })}
      <AddField />
      <span class="push" />
      <LabelFromAnnotations />
    </section>
  );
}
