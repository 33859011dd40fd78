import type { Draft } from "../../api/types";
import { Segments } from "../../kit/Segments";
import { useChoice } from "../../shell/routing";
import type { CurrentPage } from "../../shell/useCurrentPage";
import type { Group, Tally } from "./api";
import type { DoubtPlace } from "./doubts";
import { Expression } from "./Expression";
import { Records } from "./Records";
import { Tree } from "./Tree";
import type { EditDraft } from "./useDraft";

const VIEWS = { records: "Records", expression: "Expression", tree: "Tree" };

interface Props {
  draft: Draft;
  groups: Group[];
  fieldsOf: Map<string, string[]>;
  /** Changes with anything that changes the records. */
  stamp: string;
  page?: CurrentPage;
  tally?: Tally;
  onDoubt: (place: DoubtPlace) => void;
  edit: EditDraft;
}

/** The lower pane. Each view gives a bar of its own controls, then its content. */
export function Results(props: Props) {
  const [view, setView] = useChoice("view", VIEWS);
  const View = { records: Records, expression: Expression, tree: Tree }[view];
  return (
    <section class="pane results" aria-label="Results">
      <div class="bar">
        <Segments label="Results" options={VIEWS} value={view} onChange={setView} />
      </div>
      <View {...props} />
    </section>
  );
}
