import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Draft } from "../../api/types";
import { FieldTag, useTint } from "../../kit/FieldTag";
import { count, number } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { useShortcut } from "../../kit/useShortcut";
import { useCan } from "../../shell/access";
import { useProject } from "../../shell/scopes";
import type { Group } from "./api";
import { FieldPicker, unusedName } from "./FieldPicker";
import { useFollowSelection, useSelectedSpot } from "./Spotlight";
import { type EditDraft, withLabel } from "./useDraft";

/** More than a screenful, and few enough to draw at once. */
const GROUPS_AT_A_TIME = 40;

interface Props {
  heading: ComponentChildren;
  draft: Draft;
  groups: Group[];
  fieldsOf: Map<string, string[]>;
  edit: EditDraft;
}

function matches(group: Group, fields: string[], search: string): boolean {
  const wanted = search.trim().toLowerCase();
  const texts = [...group.samples, ...fields, group.suggestion ?? ""];
  return (
    group.name.toLowerCase() === wanted || texts.some((text) => text.toLowerCase().includes(wanted))
  );
}

export function GroupList({ heading, draft, groups, fieldsOf, edit }: Props) {
  const [search, setSearch] = useState("");
  const [limit, setLimit] = useState(GROUPS_AT_A_TIME);
  const [unfolded, setUnfolded] = useState(false);
  const selected = useSelectedSpot()?.groups ?? [];
  const pane = useFollowSelection<HTMLDivElement>();
  const fieldsFor = (group: Group) => fieldsOf.get(group.name) ?? [];

  const found = groups.filter((group) => matches(group, fieldsFor(group), search));
  const isFolded = (group: Group) => group.folded && !fieldsOf.has(group.name);
  const ranked = [...found.filter((group) => !isFolded(group)), ...found.filter(isFolded)];
  const offered = ranked.filter((group) => search || unfolded || !isFolded(group));
  // A group that is labelled or pointed at is listed wherever it ranks.
  const head = new Set(offered.slice(0, limit));
  const shown = ranked.filter(
    (group) => head.has(group) || fieldsOf.has(group.name) || selected.includes(group.name),
  );
  const unlisted = ranked.length - shown.length;
  const onlyFoldedLeft = offered.length <= limit;

  useShortcut(
    "g",
    () => pane.current?.querySelector<HTMLElement>(".group:not(.labelled) input")?.focus(),
    useCan("edit")
      ? "Go to the likeliest group without a field. Enter accepts its suggested name"
      : undefined,
  );
  useEffect(() => pane.current?.scrollTo(0, 0), [search]);

  return (
    <section class="pane fill" aria-label="Groups">
      <div class="bar">
        {heading}
        <span class="hint clip">{number(groups.length)}, likeliest data first</span>
        <input
          class="push"
          type="search"
          aria-label="Search groups"
          placeholder="Search for a value"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      </div>
      <div ref={pane} class="scroll">
        <ul>
          {shown.map((group) => (
            <GroupRow
              key={group.name}
              group={group}
              fields={fieldsFor(group)}
              labels={draft.labels}
              onLabel={(field, wanted) =>
                edit(({ labels }) => ({
                  labels: withLabel(labels, group.name, field(labels), wanted),
                }))
              }
            />
          ))}
        </ul>
        {unlisted > 0 && (
          <button
            type="button"
            class="list-more"
            onClick={() => {
              setUnfolded(unfolded || onlyFoldedLeft);
              setLimit(limit + GROUPS_AT_A_TIME);
            }}
          >
            <Icon name="down" size={12} />
            {onlyFoldedLeft
              ? `Show ${count(unlisted, "folded group")}: navigation, constants and duplicates`
              : `Show more of ${count(unlisted, "other group")}`}
          </button>
        )}
        {search && found.length === 0 && (
          <p class="padded muted">No group has that among its samples. Try a shorter part of it.</p>
        )}
      </div>
    </section>
  );
}

interface RowProps {
  group: Group;
  fields: string[];
  labels: Draft["labels"];
  /** The field is chosen when the change is sent, as those before it may take a suggested name. */
  onLabel: (field: (labels: Draft["labels"]) => string, wanted: boolean) => void;
}

function GroupRow({ group, fields, labels, onLabel }: RowProps) {
  const canEdit = useCan("edit");
  const names = useProject().fields.map((field) => field.name);
  const tint = useTint();
  const row = useRef<HTMLLIElement>(null);

  function unlabel(field: string) {
    row.current?.querySelector("input")?.focus();
    onLabel(() => field, false);
  }

  return (
    <li
      ref={row}
      class={fields.length ? "group tinted labelled" : "group tinted"}
      style={tint(fields[0])}
      data-groups={group.name}
    >
      <div class="row">
        <button type="button" class="chip" title={`Show group ${group.name} in the page`}>
          {group.name}
        </button>
        <progress value={group.pages} max={group.surveyed} aria-label="Coverage" />
        <span class="hint clip">
          {group.pages}/{group.surveyed} pages · {group.type}
          {group.values > group.pages && ` · ${count(group.values, "value")}`}
        </span>
        <span class="push" />
        {fields.map((field) => (
          <FieldTag key={field} name={field}>
            {canEdit && (
              <button
                type="button"
                aria-label={`Remove ${field} from group ${group.name}`}
                onClick={() => unlabel(field)}
              >
                <Icon name="close" size={11} />
              </button>
            )}
          </FieldTag>
        ))}
        {canEdit && (
          <FieldPicker
            label={`Field for group ${group.name}`}
            fields={names}
            labels={labels}
            suggested={fields.length ? null : group.suggestion}
            onPick={(field, isSuggested) =>
              onLabel(
                (now) => (isSuggested ? unusedName(group.suggestion ?? field, now) : field),
                true,
              )
            }
          />
        )}
      </div>
      <p class="samples clip" title={group.samples.join("\n")}>
        {group.samples.map((sample, index) => (
          <span key={index}>{sample}</span>
        ))}
        {group.samples.length === 0 && <span class="muted">No text on the learning pages</span>}
      </p>
    </li>
  );
}
