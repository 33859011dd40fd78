import { useEffect, useRef, useState } from "preact/hooks";
import { FieldTag, useTint } from "../../kit/FieldTag";
import { count, legible } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { useShortcut } from "../../kit/useShortcut";
import { useCan } from "../../shell/access";
import { useProject } from "../../shell/scopes";
import type { Group } from "./api";
import { FieldPicker } from "./FieldPicker";
import { type Groups, together, withTwins } from "./groups";
import { Coverage, Samples } from "./Samples";
import { useFollowSelection, useSelectedSpot } from "./Spotlight";
import type { Editing } from "./useDraft";
import type { Search } from "./useSearch";

/** More than a screenful, and few enough to draw at once. */
const GROUPS_AT_A_TIME = 40;

interface Props {
  groups: Groups;
  fieldsOf: Map<string, string[]>;
  editing: Editing;
  search?: Search;
}

/** All groups, the likeliest data first. */
export function GroupList({ groups, fieldsOf, editing, search }: Props) {
  const [limit, setLimit] = useState(GROUPS_AT_A_TIME);
  const [unfolded, setUnfolded] = useState(false);
  const selected = useSelectedSpot()?.groups ?? [];
  const pane = useFollowSelection<HTMLElement>();

  const found = [...groups.values()].filter(({ name }) => !search || search.found.has(name));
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
  useEffect(() => pane.current?.scrollTo(0, 0), [search?.text]);

  return (
    <section ref={pane} class="scroll" aria-label="Groups">
      <ul>
        {shown.map((group) => {
          // The first of twins stands for them all. The others can be named one by one.
          const names = group.twins[0] === group.name ? withTwins(group) : [group.name];
          return (
            <GroupRow
              key={group.name}
              group={together(names, groups) ?? group}
              names={names}
              fields={fieldsOf.get(group.name) ?? []}
              editing={editing}
              search={search}
            />
          );
        })}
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
    </section>
  );
}

interface RowProps extends Pick<Props, "editing" | "search"> {
  group: Group;
  names: string[];
  fields: string[];
}

function GroupRow({ group, names, fields, editing, search }: RowProps) {
  const canEdit = useCan("edit");
  const known = useProject().fields.map((field) => field.name);
  const tint = useTint();
  const row = useRef<HTMLLIElement>(null);
  const place = legible(group.caption || group.place || "text");

  function unlabel(field: string) {
    row.current?.querySelector("input")?.focus();
    editing.unname(names, field);
  }

  return (
    <li
      ref={row}
      class={fields.length ? "group tinted labelled" : "group tinted"}
      style={tint(fields[0])}
      data-groups={names.join(" ")}
    >
      <div class="row">
        <button type="button" class="chip clip" title={`Show group ${group.name} in the page`}>
          {place}
        </button>
        <Coverage group={group} />
        <span class="push" />
        {fields.map((field) => (
          <FieldTag key={field} name={field}>
            {canEdit && (
              <button
                type="button"
                aria-label={`Remove ${field} from ${place}`}
                onClick={() => unlabel(field)}
              >
                <Icon name="close" size={11} />
              </button>
            )}
          </FieldTag>
        ))}
        {canEdit && (
          <FieldPicker
            label={`Field for ${place}`}
            fields={known}
            labels={editing.labels}
            suggested={fields.length ? null : group.suggestion}
            onPick={(field) => editing.name(names, field)}
          />
        )}
      </div>
      <Samples group={group} hit={search?.found.get(group.name)} searched={search?.text} />
    </li>
  );
}
