import "./label.css";
import { useMemo, useState } from "preact/hooks";
import type { Draft } from "../../api/types";
import { type Resource, useResource } from "../../api/useResource";
import { Loaded } from "../../kit/Loaded";
import { Segments } from "../../kit/Segments";
import { Split } from "../../kit/Split";
import { NotLearnt } from "../../shell/NotLearnt";
import { useChoice } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { useCurrentPage, useGoToPage } from "../../shell/useCurrentPage";
import { type Group, getRecords, getTally, getWitnesses, listGroups } from "./api";
import { DoubtList } from "./DoubtList";
import type { DoubtPlace } from "./doubts";
import { FieldBar } from "./FieldBar";
import { GroupList } from "./GroupList";
import { MarkedPage } from "./MarkedPage";
import { Results } from "./Results";
import { Spotlight } from "./Spotlight";
import { type Editing, fieldsByGroup, useDraft } from "./useDraft";
import { afterTheRows, useTally } from "./useTally";
import { WitnessList } from "./WitnessList";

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

const LISTS = { groups: "Groups", witnesses: "Witnesses" };

function Bench({ draft, groups, editing }: { draft: Draft; groups: Group[]; editing: Editing }) {
  const { pageSet } = usePageSet();
  const page = useCurrentPage();
  const goTo = useGoToPage();
  const [list, setList] = useChoice("list", LISTS);
  const [focus, setFocus] = useState<DoubtPlace | null>(null);
  const fieldsOf = useMemo(() => fieldsByGroup(draft.labels), [draft]);
  const [id, stamp] = [page.data?.id, String(draft.revision)];
  const records = useResource(async () => (id ? getRecords(id) : undefined), [id, stamp]);
  const found = records.data?.page === id ? records.data : undefined;
  const heard = useResource(
    async () => (id && list === "witnesses" ? getWitnesses(id) : undefined),
    [id, stamp, list],
  ).data;
  const witnesses = heard?.page === id ? heard : undefined;
  const tally = useTally(async () => (fieldsOf.size ? getTally(pageSet.id) : undefined), stamp);

  function showDoubt(place: DoubtPlace) {
    goTo(place.page);
    setFocus(place);
  }

  const shared = { draft, groups, fieldsOf, stamp, edit: editing.edit };
  const heading = <Segments label="List" options={LISTS} value={list} onChange={setList} />;
  return (
    <Spotlight>
      <Split label="Height of the results" stacked initial={62}>
        <Split label="Width of the page" initial={58}>
          <div class="pane">
            <Loaded resource={page}>
              {(current) => (
                <MarkedPage
                  page={current}
                  found={found}
                  error={records.error}
                  witnesses={witnesses?.witnesses}
                  onPick={editing.pick}
                  onNoRecords={(page) => editing.answer({ page, answer: "no_records" })}
                  {...shared}
                />
              )}
            </Loaded>
          </div>
          <div class="pane">
            <FieldBar draft={draft} groups={groups} editing={editing} />
            {fieldsOf.size > 0 && (
              <DoubtList
                found={found}
                counts={tally?.counts}
                focus={focus}
                onFocus={showDoubt}
                editing={editing}
              />
            )}
            {list === "groups" ? (
              <GroupList heading={heading} {...shared} />
            ) : (
              <WitnessList
                heading={heading}
                found={witnesses}
                doubted={found?.doubts.map(({ field }) => field) ?? []}
                edit={editing.edit}
              />
            )}
          </div>
        </Split>
        <Results page={page.data} tally={tally} onDoubt={showDoubt} {...shared} />
      </Split>
    </Spotlight>
  );
}
