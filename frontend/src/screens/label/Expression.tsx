import "./expression.css";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Draft } from "../../api/types";
import { useResource } from "../../api/useResource";
import { useTint } from "../../kit/FieldTag";
import { count, legible } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { type KeyHelp, useKeyHelp, useShortcut } from "../../kit/useShortcut";
import { useCan } from "../../shell/access";
import { LearntFrom } from "../../shell/LearntFrom";
import { usePageSet } from "../../shell/scopes";
import { ExportDialog } from "../download/ExportDialog";
import { getLines, type Line, type Sign } from "./api";
import { type Groups, together } from "./groups";
import { Legend } from "./Legend";
import { NameChip } from "./NameChip";
import { Coverage, Samples } from "./Samples";
import { useSelectedSpot, useSpotControls } from "./Spotlight";
import type { Editing } from "./useDraft";
import type { Search } from "./useSearch";

/** A short text may be in hundreds of groups. The list of groups has them all. */
const FOUND_SHOWN = 12;
/** They are named in the request's address, which has a limit. */
const MOST_UNFOLDED = 600;
const KEYS: KeyHelp = [
  ["↓ ↑ → ←", "In the expression: next or previous group or fold"],
  ["Enter", "In the expression: name or rename a group, or open a fold"],
  ["Tab", "While naming: go on to the next likely group"],
  ["Delete", "In the expression: take a group's name away"],
];

interface Props {
  draft: Draft;
  groups: Groups;
  fieldsOf: Map<string, string[]>;
  editing: Editing;
  search?: Search;
}

/** The group of a line, with the twins that it stands for. */
const groupsOf = (line: Line) => line.signs.find(({ kind }) => kind === "group")?.groups ?? [];

/** The lines, with the groups that were unfolded, found, labelled or pointed at. */
function useLines({ draft, groups, fieldsOf, search }: Props) {
  const { pageSet } = usePageSet();
  const selected = useSelectedSpot();
  const [unfolded, setUnfolded] = useState<string[]>([]);
  const isFolded = (name: string) => groups.get(name)?.likely === false;
  const unfold = (names: string[]) =>
    setUnfolded((before) => {
      const added = names.filter((name) => isFolded(name) && !before.includes(name));
      return added.length ? [...before, ...added].slice(-MOST_UNFOLDED) : before;
    });
  // A group stays in view when it loses its name, or the selection moves on.
  useEffect(
    () => unfold([...Object.values(draft.labels).flat(), ...(selected?.groups ?? [])]),
    [draft.labels, selected, groups],
  );

  const found = [...(search?.found.keys() ?? [])].slice(0, FOUND_SHOWN).filter(isFolded);
  const show = [...new Set([...unfolded, ...found])].join();
  // A label changes no line, unless it parts twins.
  const parting = draft.learner === "nested" ? "" : JSON.stringify(draft.labels);
  const lines = useResource(
    async () => (await getLines(pageSet.id, show)).lines,
    [show, parting, groups],
  );
  const fold = () => setUnfolded([...fieldsOf.keys()].filter(isFolded));
  return { lines, unfold, fold: unfolded.some((name) => !fieldsOf.has(name)) ? fold : undefined };
}

export function Expression(props: Props) {
  const { draft, groups, fieldsOf, editing, search } = props;
  const canEdit = useCan("edit");
  const tint = useTint();
  const selected = useSelectedSpot();
  const { select } = useSpotControls();
  const { lines, unfold, fold } = useLines(props);
  const pane = useRef<HTMLElement>(null);
  const [isExporting, setExporting] = useState(false);
  /** The group whose box is open, and the last one that had the focus. */
  const [open, setOpen] = useState<string>();
  const current = useRef<string>(undefined);
  /** A group that gets the focus once its line has come. */
  const awaited = useRef<string>(undefined);
  const lineOf = (name?: string) =>
    pane.current?.querySelector<HTMLElement>(`.line[data-groups~="${CSS.escape(name ?? "")}"]`);

  const likeliestFirst = useMemo(() => {
    const columns = new Map(lines.data?.map(groupsOf).map((names) => [names[0], names]));
    const isFound = (name: string) => !search || search.found.has(name);
    return [...groups.keys()].filter((name) => columns.get(name)?.some(isFound));
  }, [lines.data, groups, search]);

  /** To the next group without a field. After the last comes the first. */
  function step(by: number) {
    const order = by < 0 ? [...likeliestFirst].reverse() : likeliestFirst;
    const at = order.indexOf(current.current ?? "") + 1;
    const turned = [...order.slice(at), ...order.slice(0, at)];
    const next = turned.find((name) => name !== open && (search || !fieldsOf.has(name)));
    awaited.current = canEdit && next ? undefined : (next ?? open);
    setOpen(canEdit ? next : undefined);
    if (!canEdit) lineOf(next)?.querySelector<HTMLElement>(".chip")?.focus();
  }
  useShortcut("g", () => step(1), "Go to the next likely group. Enter accepts its suggested name");
  useKeyHelp(KEYS);

  useLayoutEffect(() => {
    const chip = lineOf(awaited.current)?.querySelector<HTMLElement>(".chip");
    if (chip) awaited.current = undefined;
    chip?.focus();
  });
  useEffect(() => {
    if (!pane.current?.matches(":hover"))
      lineOf(selected?.groups[0])?.scrollIntoView({ block: "nearest" });
  }, [selected, lines.data]);
  // It opens on the likeliest group, and a search on its best find.
  useLayoutEffect(() => {
    const line = lineOf(likeliestFirst[0]);
    const scroller = pane.current;
    if (search) current.current = undefined;
    if (!line || !scroller) return;
    const top = line.offsetTop - scroller.scrollTop;
    if (top < 0 || top + line.offsetHeight > scroller.clientHeight) {
      scroller.scrollTop = line.offsetTop - scroller.clientHeight / 4;
    }
  }, [!lines.data, search && likeliestFirst[0]]);

  function onKeyDown(event: KeyboardEvent) {
    const by = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    const from = event.target as HTMLElement;
    if (!by || from.matches("input")) return;
    event.preventDefault();
    const isUpOrDown = event.key === "ArrowDown" || event.key === "ArrowUp";
    const stops = [...(pane.current?.querySelectorAll<HTMLElement>(".chip, .fold") ?? [])].filter(
      (stop) => stop === from || !isUpOrDown || stop.matches(".chip, .line:not([data-groups]) *"),
    );
    stops[Math.max(stops.indexOf(from) + by, 0)]?.focus();
  }

  function signOf(sign: Sign, index: number, chip: ComponentChildren) {
    if (sign.kind === "group") return chip;
    if (sign.kind !== "fold") {
      return (
        <span key={index} class={sign.kind}>
          {sign.kind === "skip" ? "…" : legible(sign.text)}
        </span>
      );
    }
    function onUnfold() {
      awaited.current = sign.groups[0];
      unfold(sign.groups);
    }
    return <Fold key={`${index} ${sign.text}`} sign={sign} onUnfold={onUnfold} />;
  }

  function lineView(line: Line, number: number) {
    const names = groupsOf(line);
    const [name] = names;
    const group = together(names, groups);
    const fields = fieldsOf.get(name ?? "") ?? [];
    const isFound = names.some((each) => search?.found.has(each));
    const chip = group && (
      <NameChip
        key="chip"
        group={group}
        names={names}
        fields={fields}
        editing={editing}
        isOpen={open === name}
        onOpen={(isOpen) => setOpen((now) => (isOpen ? name : now === name ? undefined : now))}
        onStep={step}
      />
    );
    function onFocusIn({ target }: FocusEvent) {
      if (!name || !(target as Element).closest(".slot")) return;
      if (current.current !== name) select({ groups: names });
      current.current = name;
      // Not under a pressed mouse button, whose click would then miss the chip.
      if ((target as Element).matches(":focus-visible"))
        lineOf(name)?.scrollIntoView({ block: "nearest" });
    }
    return (
      <div
        key={name ?? number}
        class={search?.found.size && !isFound ? "line tinted aside" : "line tinted"}
        style={{ ...tint(fields[0]), "--depth": line.depth }}
        data-groups={name && names.join(" ")}
        data-best={(name && name === likeliestFirst[0]) || undefined}
        onFocusIn={onFocusIn}
      >
        <code>{line.signs.map((sign, index) => signOf(sign, index, chip))}</code>
        {group && <Coverage group={group} />}
        {group && (
          <Samples
            group={group}
            hit={names.map((each) => search?.found.get(each)).find(Boolean)}
            searched={search?.text}
          />
        )}
      </div>
    );
  }

  return (
    <>
      <section
        ref={pane}
        class="scroll expression"
        tabIndex={0}
        aria-label="Expression"
        onKeyDown={onKeyDown}
      >
        <Loaded resource={lines}>{(all) => all.map(lineView)}</Loaded>
      </section>
      <Legend lines={lines.data ?? []} isNaming={open !== undefined}>
        {fold && (
          <button type="button" class="link" onClick={fold}>
            Fold again
          </button>
        )}
        {Object.keys(draft.labels).length > 0 && (
          <button type="button" class="link" onClick={() => setExporting(true)}>
            As regex
          </button>
        )}
        <LearntFrom count={draft.learning_page_count} />
      </Legend>
      {isExporting && (
        <ExportDialog
          form="regex"
          of={{ pageSet: draft.page_set }}
          onClose={() => setExporting(false)}
        />
      )}
    </>
  );
}

/** Opens the likeliest of its groups or, if it has none, its fixed text. */
function Fold({ sign, onUnfold }: { sign: Sign; onUnfold: () => void }) {
  const [isOpen, setOpen] = useState(false);
  const held = sign.count ? count(sign.count, "more group") : "fixed text";
  return (
    <button
      type="button"
      tabIndex={-1}
      class={isOpen ? "fold open" : "fold"}
      aria-label={isOpen ? undefined : `Unfold ${held}`}
      title={isOpen ? "Fold it again" : `Unfold ${held}`}
      onClick={sign.count ? onUnfold : () => setOpen(!isOpen)}
    >
      {isOpen ? legible(sign.text) : "⋯"}
      {!isOpen && <span class={sign.count ? "" : "plain"}>{held}</span>}
    </button>
  );
}
