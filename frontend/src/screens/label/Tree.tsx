import { useEffect, useRef, useState } from "preact/hooks";
import type { Draft } from "../../api/types";
import { useResource } from "../../api/useResource";
import { count, legible } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { usePageSet } from "../../shell/scopes";
import { getOutline } from "./api";
import { GroupChip } from "./GroupChip";
import type { Groups } from "./groups";
import { useSelectedSpot } from "./Spotlight";

const ROW_HEIGHT = 24;
/** A tree may have tens of thousands of nodes. Only a tall screenful of them is drawn. */
const ROWS_DRAWN = 100;
const ROWS_ABOVE = 15;

interface Props {
  draft: Draft;
  groups: Groups;
  fieldsOf: Map<string, string[]>;
}

export function Tree({ draft, groups, fieldsOf }: Props) {
  const { pageSet } = usePageSet();
  const outline = useResource(() => getOutline(pageSet.id), [draft.groups_stamp]);
  const [first, setFirst] = useState(0);
  const pane = useRef<HTMLElement>(null);
  const selected = useSelectedSpot();

  useEffect(() => {
    const group = selected?.groups[0] ?? "";
    const index = outline.data?.findIndex((node) => node.groups.includes(group)) ?? -1;
    if (index < 0 || !pane.current || pane.current.matches(":hover")) return;
    pane.current.scrollTo(0, index * ROW_HEIGHT - pane.current.clientHeight / 2);
  }, [selected, outline.data]);

  return (
    <>
      <p class="findings hint">
        The template as the {draft.learner} learner built it
        {outline.data && `: ${count(outline.data.length, "node")}`}.
      </p>
      <section
        ref={pane}
        class="scroll"
        tabIndex={0}
        aria-label="Tree"
        onScroll={({ currentTarget: { scrollTop } }) =>
          setFirst(Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - ROWS_ABOVE))
        }
      >
        <Loaded resource={outline}>
          {(nodes) => (
            <div style={{ height: `${nodes.length * ROW_HEIGHT}px` }}>
              {nodes.slice(first, first + ROWS_DRAWN).map((node, index) => (
                <div
                  key={first + index}
                  class="tree-row"
                  style={{ top: `${(first + index) * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` }}
                >
                  <span class="tree-guides" style={{ width: `${node.depth * 2}ch` }} />
                  {node.text.trimEnd().endsWith(":") && legible(node.text)}
                  {node.groups.map((group) => (
                    <GroupChip key={group} group={groups.get(group)} fields={fieldsOf.get(group)} />
                  ))}
                  {!node.text.trimEnd().endsWith(":") && legible(node.text)}
                </div>
              ))}
            </div>
          )}
        </Loaded>
      </section>
    </>
  );
}
