import * as api from "../api/endpoints";
import { Icon } from "../kit/Icon";
import { useAction } from "../kit/useAction";
import { usePageSet } from "./scopes";

export function LabelFromAnnotations({ look = "" }: { look?: "primary" | "" }) {
  const { pageSet, activeJob, followJob } = usePageSet();
  const [start, busy] = useAction(() => api.jobs.label(pageSet.id).then(followJob));
  if (!pageSet.annotation_count) return null;
  return (
    <button
      type="button"
      class={`button ${look}`}
      title="Give each annotated field the groups that hold its values"
      disabled={busy || activeJob !== null}
      onClick={start}
    >
      <Icon name="spark" />
      Label from annotations
    </button>
  );
}
