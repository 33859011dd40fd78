import { useMemo, useRef, useState } from "preact/hooks";
import type { Draft } from "../../api/types";
import { count, number } from "../../kit/format";
import { Segments } from "../../kit/Segments";
import { useShortcut } from "../../kit/useShortcut";
import { usePageSet } from "../../shell/scopes";
import type { Group, Witnesses } from "./api";
import { Expression } from "./Expression";
import { GroupList } from "./GroupList";
import { Tree } from "./Tree";
import type { Editing } from "./useDraft";
import { type Search, useSearch } from "./useSearch";
import { WitnessList } from "./WitnessList";

export const VIEWS = {
  expression: "Expression",
  groups: "Groups",
  witnesses: "Witnesses",
  tree: "Tree",
};

interface Props {
  view: keyof typeof VIEWS;
  onView: (view: keyof typeof VIEWS) => void;
  draft: Draft;
  groups: Group[];
  fieldsOf: Map<string, string[]>;
  editing: Editing;
  witnesses?: Witnesses;
  doubted: string[];
}

/** The template in each of its views, and the search through its groups. */
export function TemplatePane({ view, onView, witnesses, doubted, groups, ...shared }: Props) {
  const [typed, setTyped] = useState("");
  const box = useRef<HTMLInputElement>(null);
  const pane = useRef<HTMLDivElement>(null);
  const byName = useMemo(() => new Map(groups.map((group) => [group.name, group])), [groups]);
  const isSearchable = view === "expression" || view === "groups";
  const search = useSearch(isSearchable ? typed : "", groups, shared.fieldsOf);
  useShortcut("f", () => box.current?.focus(), "Find a group by a value on any page");

  /** Enter goes to the best find. Escape gives up the search, and frees the screen's keys. */
  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape") {
      setTyped("");
      box.current?.blur();
    }
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    pane.current?.querySelector<HTMLElement>("[data-best] .chip, .group .chip")?.focus();
  }

  return (
    <div ref={pane} class="pane fill template">
      <div class="bar">
        <Segments label="Show the template" options={VIEWS} value={view} onChange={onView} />
        {isSearchable && (
          <input
            ref={box}
            type="search"
            aria-label="Search groups"
            placeholder="Find a value  f"
            maxLength={500}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
            onKeyDown={onKeyDown}
          />
        )}
      </div>
      {search && <Findings search={search} />}
      {view === "expression" && <Expression groups={byName} search={search} {...shared} />}
      {view === "groups" && <GroupList groups={byName} search={search} {...shared} />}
      {view === "tree" && <Tree groups={byName} {...shared} />}
      {view === "witnesses" && (
        <WitnessList found={witnesses} doubted={doubted} edit={shared.editing.edit} />
      )}
    </div>
  );
}

function Findings({ search: { found, searched, isBusy, goOn } }: { search: Search }) {
  const total = usePageSet().pageSet.page_count;
  const groups = found.size ? count(found.size, "group") : "No group";
  return (
    <p class="findings hint" role="status">
      {isBusy
        ? `Searching… ${number(searched)} of ${count(total, "page")}`
        : `${groups} found in ${goOn ? `the first ${number(searched)} of ` : ""}${count(total, "page")}.`}
      {!isBusy && !goOn && !found.size && " If a page shows it, click it there."}{" "}
      {goOn && (
        <button type="button" class="link" onClick={goOn}>
          Search them all
        </button>
      )}
    </p>
  );
}
