import { Empty } from "../kit/Empty";
import { useCan } from "./access";
import { tabAddress } from "./routing";
import { usePageSet } from "./scopes";

/** Stands in for a screen that needs pages, or a template, while there is none. */
export function NotLearnt() {
  const { pageSet, activeJob } = usePageSet();
  const canEdit = useCan("edit");
  if (activeJob) {
    return (
      <Empty icon="spark" title="Learning the template">
        The studio is comparing the pages. This screen fills in when it is done.
      </Empty>
    );
  }
  const [title, action, advice] = pageSet.page_count
    ? ["No template yet", "Go to learning", "Learn the pages' template first. It takes seconds."]
    : ["No pages yet", "Add pages", "Add a few pages of one kind from a site to begin."];
  if (!canEdit) {
    return (
      <Empty icon="page" title={title}>
        This screen fills in once an editor has learnt the pages' template.
      </Empty>
    );
  }
  const link = (
    <a class="button primary" href={tabAddress(pageSet, "pages")}>
      {action}
    </a>
  );
  return (
    <Empty icon="page" title={title} actions={link}>
      {advice}
    </Empty>
  );
}
