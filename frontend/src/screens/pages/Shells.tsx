import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { count } from "../../kit/format";
import { usePageSet } from "../../shell/scopes";
import { getShells } from "./api";
import type { Listing } from "./listing";

/** Points out the pages that were saved before their scripts had drawn anything. */
export function Shells({ changes, onNarrow }: Listing) {
  const { pageSet } = usePageSet();
  const { data } = useResource(() => getShells(pageSet.id), [changes]);
  if (!data?.count) return null;
  const show = () => onNarrow({ caption: "script shells", filter: { is_shell: true } });
  const button = (
    <button type="button" class="button" onClick={show}>
      List them
    </button>
  );
  return (
    <Banner tone="warn" action={button}>
      <strong>This set has {count(data.count, "empty script shell")}.</strong> {data.advice}
    </Banner>
  );
}
