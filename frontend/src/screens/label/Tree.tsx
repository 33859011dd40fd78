import { useEffect, useRef, useState } from "preact/hooks";
import type { Draft } from "../../api/types";
import { useResource } from "../../api/useResource";
import { count } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { usePageSet } from "../../shell/scopes";
import { getOutline } from "./api";
import { GroupChip } from "./GroupChip";
import { useSelectedSpot } from "./Spotlight";

const ROW_HEIGHT = 24;
/** A tree may have tens of thousands of nodes. Only a tall screenful of them is drawn. */
const ROWS_DRAWN = 100;
const ROWS_ABOVE = 15;

export function Tree({ draft, fieldsOf }: { draft: Draft; fieldsOf: Map<string, string[]> }) {
  const { pageSet } = usePageSet();
  const outline = useResource(() => getOutline(pageSet.id), [draft.template]);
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
      <div class="bar">
        <span class="hint">The template as the {draft.learner} learner built it.</span>
        <span class="muted push">{outline.data && count(outline.data.length, "node")}</span>
      </div>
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
                  {node.groups.map((group) => (
                    <GroupChip key={group} group={group} fields={fieldsOf.get(group) ?? []} />
                  ))}
                  {node.text}
                </div>
              ))}
            </div>
          )}
        </Loaded>
      </section>
    </>
  );
}
