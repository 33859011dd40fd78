import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { UNDRAWN } from "../kit/format";
import { lex, type Token, wrap } from "./lexer";
import { bisect } from "./reading";
import { ROW_HEIGHT, SourceSurface } from "./source-surface";
import type { SourceText } from "./source-text";
import type { Surface } from "./surface";

/** Rows drawn beyond each edge, so that scrolling shows no blank. */
const SPARE_ROWS = 20;
/** The columns of the line numbers, as in the style sheet, and a margin at the end. */
const RESERVED_COLUMNS = 9;
const FEWEST_COLUMNS = 20;

interface Props {
  source: SourceText;
  onSurface: (surface: Surface | null) => void;
}

function tinted(text: string, tokens: Token[], from: number, to: number) {
  const first = bisect(tokens, ({ at }) => at > from) - 1;
  const inRow = tokens.slice(
    first,
    bisect(tokens, ({ at }) => at >= to),
  );
  return inRow.flatMap(({ at, tint }, index) => {
    const start = Math.max(at, from);
    const piece = text.slice(start, inRow[index + 1]?.at ?? to);
    if (!piece) return [];
    return (
      <span key={start} class={`page-view-${tint}`} data-at={start}>
        {piece.replace(UNDRAWN, ({ length }) => "·".repeat(length))}
      </span>
    );
  });
}

/** The number of the line that each row begins, or nothing where it continues one. */
function lineNumbers(text: string, rows: number[]): (number | undefined)[] {
  let line = 0;
  return rows.map((start) => (start === 0 || text[start - 1] === "\n" ? ++line : undefined));
}

export function SourceView({ source, onSurface }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const ruler = useRef<HTMLSpanElement>(null);
  const surface = useRef<SourceSurface | null>(null);
  const [size, setSize] = useState<{ columns: number; rows: number } | null>(null);
  const [topRow, setTopRow] = useState(0);
  /** The row where a selection began stays drawn, or the selection would go with it. */
  const [pressedRow, setPressedRow] = useState(0);
  const { text } = source;
  const columns = size?.columns;
  const { tokens, segments } = useMemo(() => lex(source), [source]);
  const rows = useMemo(() => (columns ? wrap(text, columns) : []), [text, columns]);
  const lines = useMemo(() => lineNumbers(text, rows), [text, rows]);
  const isMeasured = size !== null;

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box) return;
    const observer = new ResizeObserver(() => {
      const letter = ruler.current?.getBoundingClientRect().width;
      if (!letter) return;
      const fitting = Math.floor(box.clientWidth / letter) - RESERVED_COLUMNS;
      const rows = Math.ceil(box.clientHeight / ROW_HEIGHT);
      setSize({ columns: Math.max(fitting, FEWEST_COLUMNS), rows });
    });
    observer.observe(box);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (!scroller.current || !isMeasured) return;
    const made = new SourceSurface(scroller.current, source, segments);
    surface.current = made;
    onSurface(made);
    return () => {
      made.dispose();
      onSurface(null);
    };
  }, [source, segments, isMeasured, onSurface]);

  useLayoutEffect(() => surface.current?.refresh(rows));

  const inSight = Array.from(
    { length: (size?.rows ?? 0) + 2 * SPARE_ROWS },
    (_, index) => topRow - SPARE_ROWS + index,
  );
  const drawn = [...new Set([pressedRow, ...inSight])]
    .filter((row) => row >= 0 && row < rows.length)
    .sort((a, b) => a - b);

  return (
    <div
      class="page-view-source"
      ref={scroller}
      tabIndex={-1}
      onScroll={(event) => setTopRow(Math.floor(event.currentTarget.scrollTop / ROW_HEIGHT))}
    >
      <span class="page-view-ruler" ref={ruler} />
      <div style={{ height: `${rows.length * ROW_HEIGHT}px` }}>
        {drawn.map((row) => (
          <div
            key={row}
            class="page-view-row"
            data-line={lines[row]}
            style={{ top: `${row * ROW_HEIGHT}px` }}
            onPointerDown={(event) => event.shiftKey || setPressedRow(row)}
          >
            {tinted(text, tokens, rows[row] ?? 0, rows[row + 1] ?? text.length)}
          </div>
        ))}
      </div>
    </div>
  );
}
