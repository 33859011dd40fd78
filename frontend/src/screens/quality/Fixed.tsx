import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { number } from "../../kit/format";
import { useAction } from "../../kit/useAction";
import { useShortcut } from "../../kit/useShortcut";
import { usePageSet } from "../../shell/scopes";
import { countErrors, type Fix } from "./fixes";

/** What the last fix did. One that helps this page may harm others, so all are counted again. */
export function Fixed({ fix, onUndo }: { fix: Fix; onUndo: () => Promise<unknown> }) {
  const { pageSet } = usePageSet();
  const before = fix.errorsBefore;
  const { data } = useResource(
    async () => ({ fix, errors: before === undefined ? before : await countErrors(pageSet.id) }),
    [fix],
  );
  const after = data?.fix === fix ? data.errors : undefined;
  const isCounted = before !== undefined && after !== undefined;
  const [run, busy] = useAction(onUndo);
  const undo = () => busy || run();
  useShortcut("u", undo, "Undo the last fix");

  const button = (
    <button type="button" class="button" onClick={undo}>
      Undo <kbd>U</kbd>
    </button>
  );
  return (
    <Banner tone={isCounted && after >= before ? "warn" : "good"} action={button}>
      {fix.summary}
      {isCounted &&
        ` Errors on all annotated pages: ${number(before)} before, ${number(after)} now.`}
    </Banner>
  );
}
