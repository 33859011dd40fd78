import "./label.css";
import type { JSX } from "preact";
import { useContext, useEffect, useMemo, useState } from "preact/hooks";
import type { Draft } from "../../api/types";
import { useResource } from "../../api/useResource";
import { FieldNames } from "../../kit/FieldTag";
import { Loaded } from "../../kit/Loaded";
import { Split } from "../../kit/Split";
import type { Mark } from "../../page-view";
import { NotLearnt } from "../../shell/NotLearnt";
import { useChoice } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { useCurrentPage, useGoToPage } from "../../shell/useCurrentPage";
import { type Group, getWitnesses, listGroups } from "./api";
import { DoubtList } from "./DoubtList";
import type { DoubtPlace } from "./doubts";
import { FieldBar } from "./FieldBar";
import { MarkedPage } from "./MarkedPage";
import { Proposals } from "./Proposals";
import { Records } from "./Records";
import { SelectorBox, SelectorButton } from "./SelectorBox";
import { Spotlight } from "./Spotlight";
import { TemplatePane, VIEWS } from "./TemplatePane";
import { type Editing, fieldsByGroup, useDraft } from "./useDraft";
import { usePageRecords, useTable } from "./useTable";
import { useTally } from "./useTally";

export function LabelScreen() {
  const { pageSet } = usePageSet();
  return pageSet.has_draft && pageSet.page_count ? <WithDraft /> : <NotLearnt />;
}

function WithDraft() {
  const { pageSet, jobStamp } = usePageSet();
  const [draft, editing] = useDraft();
  // The table and the page's marks come first. The template's views follow the table's draft.
  const [tabled, setTabled] = useState<Draft>();
  const stamp = (tabled ?? draft.data)?.groups_stamp;
  const groups = useResource(
    async () => (stamp ? listGroups(pageSet.id) : undefined),
    [stamp, jobStamp],
  );
  return (
    <Loaded resource={draft}>
      {(current) => (
        <Loaded resource={groups}>
          {(list) => (
            <Bench
              draft={current}
              groups={list ?? []}
              editing={editing}
              tabled={tabled}
              onTabled={setTabled}
            />
          )}
        </Loaded>
      )}
    </Loaded>
  );
}

const WIDE_TABLE = "label:wide table";

interface BenchProps {
  draft: Draft;
  groups: Group[];
  editing: Editing;
  /** The draft that the table shows. */
  tabled?: Draft;
  onTabled: (draft?: Draft) => void;
}

function Bench({ draft, groups, editing, tabled, onTabled }: BenchProps) {
  const page = useCurrentPage();
  const goTo = useGoToPage();
  const [list, setList] = useChoice("list", VIEWS);
  const [focus, setFocus] = useState<DoubtPlace | null>(null);
  const [isSelecting, setSelecting] = useState(false);
  const [matches, setMatches] = useState<Mark[]>();
  const fieldsOf = useMemo(() => fieldsByGroup(editing.labels), [editing.labels]);
  const [isWide, setWide] = useState(() => localStorage.getItem(WIDE_TABLE) === "true");
  // A field has its colour as soon as it is named, before the server has made it.
  const known = useContext(FieldNames);
  const naming = [...new Set([...known, ...Object.keys(editing.labels)])];
  const names = useMemo(() => naming, [JSON.stringify(naming)]);
  const [id, stamp] = [page.data?.id, String(draft.revision)];
  const table = useTable(draft, groups, page.data);
  const { found, error } = usePageRecords(draft, table, id);
  useEffect(() => onTabled(table.rows.data?.draft), [table.rows.data]);
  const heard = useResource(
    async () => (id && list === "witnesses" ? getWitnesses(id) : undefined),
    [id, stamp, list],
  ).data;
  const witnesses = heard?.page === id ? heard : undefined;
  const isLabelled = Object.keys(draft.labels).length > 0;
  const tally = useTally(draft, editing);

  function showDoubt(place: DoubtPlace) {
    goTo(place.page);
    setFocus(place);
  }

  function widen(wanted: boolean) {
    localStorage.setItem(WIDE_TABLE, String(wanted));
    setWide(wanted);
  }

  const shared = { draft, groups, editing };
  const pagePane = (
    <div class="pane">
      <Loaded resource={page}>
        {(current) => (
          <MarkedPage
            page={current}
            matches={matches}
            found={found}
            error={error}
            witnesses={witnesses?.witnesses}
            {...shared}
          />
        )}
      </Loaded>
    </div>
  );
  const template = (
    <div class="pane">
      <FieldBar {...shared}>
        <SelectorButton isOpen={isSelecting} onToggle={() => setSelecting(!isSelecting)} />
      </FieldBar>
      {isSelecting && (
        <SelectorBox
          page={id}
          editing={editing}
          onMarks={setMatches}
          onClose={() => setSelecting(false)}
        />
      )}
      <Proposals draft={draft} editing={editing} />
      <TemplatePane
        view={list}
        onView={setList}
        fieldsOf={fieldsOf}
        witnesses={witnesses}
        doubted={found?.doubts.map(({ field }) => field) ?? []}
        {...shared}
        draft={tabled ?? draft}
      />
      {isLabelled && (
        <DoubtList
          found={found}
          counts={tally?.counts}
          focus={focus}
          onFocus={showDoubt}
          editing={editing}
        />
      )}
    </div>
  );
  const records = (
    <Records
      table={table}
      page={page.data}
      tally={tally}
      isWide={isWide}
      onWiden={widen}
      onDoubt={showDoubt}
      {...shared}
    />
  );
  const besideThePage = (side: JSX.Element) => (
    <Split key="beside" label="Width of the page" initial={60} least={[340, 380]}>
      {pagePane}
      {side}
    </Split>
  );
  const overTheTable = (top: JSX.Element) => (
    <Split key="over" label="Top of the table" stacked initial={70} least={[220, 90]}>
      {top}
      {records}
    </Split>
  );
  return (
    <FieldNames.Provider value={names}>
      <Spotlight>
        {isWide ? overTheTable(besideThePage(template)) : besideThePage(overTheTable(template))}
      </Spotlight>
    </FieldNames.Provider>
  );
}
