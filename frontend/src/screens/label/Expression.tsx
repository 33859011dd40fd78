import { useMemo, useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { count, number } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { Segments } from "../../kit/Segments";
import { notify } from "../../kit/toasts";
import { useAction } from "../../kit/useAction";
import { usePageSet } from "../../shell/scopes";
import type { CurrentPage } from "../../shell/useCurrentPage";
import { getExpression, getPattern, type Piece } from "./api";
import { GroupChip } from "./GroupChip";
import { useFollowSelection } from "./Spotlight";
import { PatternTally } from "./Tallies";

const STAGES = { learnt: "As learnt", simplified: "Simplified" };
const FORMS = { notation: "Notation", pattern: "Raw pattern" };

/** The browser lays out only the blocks in view, which keeps a 200 KB expression quick. */
const PIECES_IN_A_BLOCK = 200;
const CHARACTERS_IN_A_BLOCK = 5000;
/** Of a long literal, the ends next to its groups are the part worth reading. */
const LITERAL_ENDS = 48;

function blocks<Whole extends string | Piece[]>(whole: Whole, size: number): Whole[] {
  const length = Math.ceil(whole.length / size);
  return Array.from(
    { length },
    (_, index) => whole.slice(index * size, (index + 1) * size) as Whole,
  );
}

interface Props {
  fieldsOf: Map<string, string[]>;
  stamp: string;
  page?: CurrentPage;
}

export function Expression({ fieldsOf, stamp, page }: Props) {
  const { pageSet } = usePageSet();
  const [chosenStage, setStage] = useState<keyof typeof STAGES>("simplified");
  const [form, setForm] = useState<keyof typeof FORMS>("notation");
  const canSimplify = fieldsOf.size > 0;
  const simplified = canSimplify && chosenStage === "simplified";

  const shown = useResource(async () => {
    if (form === "pattern") return { text: (await getPattern(pageSet.id, simplified)).pattern };
    const { pieces } = await getExpression(pageSet.id, simplified);
    return { pieces, text: pieces.map((piece) => piece.text).join("") };
  }, [form, simplified, stamp]);
  const text = shown.data?.text ?? "";
  const [copy] = useAction(() => navigator.clipboard.writeText(text).then(() => notify("Copied.")));
  const pane = useFollowSelection<HTMLElement>();

  const content = useMemo(() => {
    const pieces = shown.data?.pieces;
    const parts = pieces
      ? blocks(pieces, PIECES_IN_A_BLOCK).map((block) =>
          block.map((piece, index) => <PieceView key={index} piece={piece} />),
        )
      : blocks(text, CHARACTERS_IN_A_BLOCK);
    return parts.map((part, index) => (
      <div key={index} class="code-block">
        {part}
      </div>
    ));
  }, [shown.data]);

  return (
    <>
      <div class="bar">
        <Segments label="Form" options={FORMS} value={form} onChange={setForm} />
        {canSimplify ? (
          <Segments label="Stage" options={STAGES} value={chosenStage} onChange={setStage} />
        ) : (
          <span class="hint">Give a group a field to see the expression simplified.</span>
        )}
        {simplified && form === "pattern" && <PatternTally stamp={stamp} page={page?.id} />}
        <span class="muted push">{shown.data && count(text.length, "character")}</span>
        {isSecureContext && (
          <button type="button" class="button" disabled={!text} onClick={copy}>
            Copy
          </button>
        )}
      </div>
      <section ref={pane} class="scroll code" tabIndex={0} aria-label="Expression">
        <Loaded resource={shown}>{() => content}</Loaded>
      </section>
    </>
  );
}

function PieceView({ piece }: { piece: Piece }) {
  if (piece.kind === "literal") return <Literal text={piece.text} />;
  if (piece.kind !== "group") return <span class={`piece-${piece.kind}`}>{piece.text}</span>;
  return <GroupChip group={piece.group ?? ""} fields={piece.field_names} />;
}

function Literal({ text }: { text: string }) {
  const [whole, setWhole] = useState(false);
  if (whole || text.length < 3 * LITERAL_ENDS) return <span class="muted">{text}</span>;
  return (
    <span class="muted">
      {text.slice(0, LITERAL_ENDS)}
      <button
        type="button"
        tabIndex={-1}
        class="elision"
        title="Show all"
        onClick={() => setWhole(true)}
      >
        {number(text.length - 2 * LITERAL_ENDS)} more
      </button>
      {text.slice(-LITERAL_ENDS)}
    </span>
  );
}
