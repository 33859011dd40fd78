import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "../kit/Icon";
import { keyHelp, useShortcut } from "../kit/useShortcut";

const KEYBOARD = "M1.5 4h13v8h-13ZM4.2 6.7h.1M6.7 6.7h.1M9.2 6.7h.1M11.7 6.7h.1M5.5 9.5h5";

/** Lists the keys of whatever is on screen. */
export function Shortcuts() {
  const [open, setOpen] = useState(false);
  useShortcut("?", () => setOpen(true));
  return (
    <>
      <IconButton icon={KEYBOARD} label="Shortcuts: ?" onClick={() => setOpen(true)} />
      {open && <List onClose={() => setOpen(false)} />}
    </>
  );
}

function List({ onClose }: { onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="dialog" aria-label="Shortcuts" onClose={onClose}>
      <form method="dialog" class="stack">
        <div class="row">
          <h2>Shortcuts</h2>
          <button type="submit" class="button push">
            Close
          </button>
        </div>
        <dl class="shortcuts">
          {keyHelp().map(([keys, meaning]) => (
            <div key={keys + meaning}>
              <dt>
                <kbd>{keys}</kbd>
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      </form>
    </dialog>
  );
}
