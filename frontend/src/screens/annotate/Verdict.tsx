import { useState } from "preact/hooks";
import { Dialog } from "../../kit/Dialog";
import { messageOf } from "../../kit/toasts";
import { useAction } from "../../kit/useAction";
import { useKeyHelp } from "../../kit/useShortcut";
import { load, review } from "./api";
import { KeyButton } from "./KeyButton";
import { useKeys } from "./keys";
import type { SheetState } from "./useSheet";

/** An editor approves a confirmed annotation, or returns it to its author. */
export function Verdict({ state, onGiven }: { state: SheetState; onGiven: () => void }) {
  const [comment, setComment] = useState<string | null>(null);
  const { stored } = state.now;

  async function give(verdict: "approved" | "returned", comment?: string) {
    if (!(await state.flush())) throw new Error("Your own changes have to be saved first.");
    const { page, revision } = state.now.stored;
    const given = await review(page, { state: verdict, comment, revision }).catch(async (error) => {
      const latest = await load("annotation", page);
      if (latest.revision === revision) throw error;
      state.refresh(latest);
      throw new Error(`${messageOf(error)} It is shown as it is now: look again, then decide.`);
    });
    state.adopt(given, { isOwnStep: true });
    onGiven();
  }

  const [approve, busy] = useAction(() => give("approved"));
  const canApprove = stored.state === "confirmed" && !busy;
  useKeyHelp([["o", "Approve"]]);
  useKeys({ o: canApprove ? approve : undefined });

  return (
    <>
      <button type="button" class="button" onClick={() => setComment("")}>
        Return
      </button>
      <KeyButton shortcut="o" disabled={!canApprove} onClick={approve}>
        Approve
      </KeyButton>
      {comment !== null && (
        <Dialog
          title="Return this annotation"
          action="Return"
          onSubmit={() => give("returned", comment)}
          onClose={() => setComment(null)}
        >
          <label class="control">
            <span class="control-name">What should be changed?</span>
            <textarea
              required
              rows={3}
              value={comment}
              onInput={(event) => setComment(event.currentTarget.value)}
            />
          </label>
          <p class="hint">It stops counting as truth until it is confirmed again.</p>
        </Dialog>
      )}
    </>
  );
}
