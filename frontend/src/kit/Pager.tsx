import { number } from "./format";
import { IconButton } from "./Icon";

interface Props {
  /** What is counted, in the plural. */
  noun: string;
  offset: number;
  size: number;
  total: number;
  onChange: (offset: number) => void;
}

export function Pager({ noun, offset, size, total, onChange }: Props) {
  if (total <= size && offset === 0) return null;
  return (
    <div class="row pager">
      <IconButton
        icon="left"
        label={`Earlier ${noun}`}
        disabled={offset === 0}
        onClick={() => onChange(Math.max(0, offset - size))}
      />
      {noun} {number(offset + 1)}–{number(Math.min(offset + size, total))} of {number(total)}
      <IconButton
        icon="right"
        label={`Later ${noun}`}
        disabled={offset + size >= total}
        onClick={() => onChange(offset + size)}
      />
    </div>
  );
}
