import { Empty } from "../../kit/Empty";
import { tabAddress } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";

export function NothingToScore() {
  const { pageSet } = usePageSet();
  const link = (
    <a class="button primary" href={tabAddress(pageSet, "annotate")}>
      Annotate pages
    </a>
  );
  return (
    <Empty icon="gauge" title="Nothing to score against yet" actions={link}>
      Confirm or import the true records of a few pages. The studio then compares what it extracts
      with them, value by value.
    </Empty>
  );
}
