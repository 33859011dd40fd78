import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useTint } from "../../kit/FieldTag";
import type { Cell, Site } from "./api";
import { cellAddress } from "./CellDialog";
import { CellReview } from "./CellReview";
import type { Corrections } from "./useCorrections";

/** Long enough that the pointer can cross the grid without opening cards. */
const HOVER_MS = 300;
const MARGIN = 8;

/** A site's addresses all begin alike, and a cell is narrow. */
const brief = (text = "") => text.replace(/^https?:\/\/[^\s?]*\/(?=[^\s/?])/, "…/");

interface Props {
  site: Site;
  cell: Cell;
  corrections: Corrections;
}

/** A field on one site. Resting on it shows its review, and a click opens that beside the page. */
export function SiteCell({ site, cell, corrections }: Props) {
  const tint = useTint();
  const [isHovered, setHovered] = useState(false);
  const [isOpen, setOpen] = useState(false);
  useEffect(() => {
    if (!isHovered) return setOpen(false);
    const timer = setTimeout(() => setOpen(true), HOVER_MS);
    return () => clearTimeout(timer);
  }, [isHovered]);

  if (cell.state === "unknown") return <td class="site-cell" />;
  const [first, second] = cell.samples;
  const words = { not_found: "not found", left_empty: "left empty" }[cell.state as string];
  return (
    <td
      class={`site-cell tinted ${cell.state} ${cell.is_proposed ? "is-proposed" : ""}`}
      style={tint(cell.field)}
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
    >
      <a class="site-value" href={cellAddress(site, cell)} onClick={() => setHovered(false)}>
        <span class="clip">
          {cell.is_proposed && <span class="unseen">Proposed: </span>}
          {cell.state === "doubted" && <strong title="Doubted">? </strong>}
          {words ?? (brief(first?.text) || "no value")}
        </span>
        {cell.is_proposed && second && <span class="clip">{brief(second.text)}</span>}
        {cell.filled > 0 && cell.filled < cell.records && (
          <span class="clip hint">
            in {cell.filled} of {cell.records}
          </span>
        )}
        {(cell.doubt || cell.is_proposed) && (
          <span class="clip hint">{cell.doubt || cell.reason}</span>
        )}
      </a>
      {isOpen && <Card site={site} cell={cell} corrections={corrections} />}
    </td>
  );
}

/** Fixed to the window, as the grid would clip it. It touches its cell, so the pointer can enter. */
function Card(props: Props) {
  const card = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = card.current;
    if (!element?.parentElement) return;
    const { left, top, bottom } = element.parentElement.getBoundingClientRect();
    const fitsBelow = bottom + element.offsetHeight + MARGIN < innerHeight;
    const y = fitsBelow ? bottom - 1 : Math.max(top - element.offsetHeight + 1, 0);
    const x = Math.min(left, innerWidth - element.offsetWidth - MARGIN);
    element.style.translate = `${x}px ${y}px`;
  });
  return (
    <div ref={card} class="cell-card">
      <CellReview {...props} />
    </div>
  );
}
