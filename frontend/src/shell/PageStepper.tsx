import { number } from "../kit/format";
import { IconButton } from "../kit/Icon";
import { REPEATS, useShortcut } from "../kit/useShortcut";

interface Props {
  /** From 0. */
  position: number;
  /** Nothing until it is known. */
  total?: number;
  onMove: (position: number) => void;
}

/** "Page 3 of 30", with the buttons and the keys that go to its neighbours. */
export function PageStepper({ position, total, onMove }: Props) {
  const has = (step: number) => position + step >= 0 && position + step < (total ?? position);
  const move = (step: number) => () => has(step) && onMove(position + step);
  useShortcut("[", move(-1), "Previous page", REPEATS);
  useShortcut("]", move(1), "Next page", REPEATS);
  return (
    <div class="row pager">
      <IconButton icon="left" label="Previous page: [" disabled={!has(-1)} onClick={move(-1)} />
      Page {number(position + 1)} {total !== undefined && `of ${number(total)}`}
      <IconButton icon="right" label="Next page: ]" disabled={!has(1)} onClick={move(1)} />
    </div>
  );
}
