import { useResource } from "../../api/useResource";
import { Loaded } from "../../kit/Loaded";
import { useParameter } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { getRepair } from "./api";
import { Review } from "./Review";
import { Start } from "./Start";

export function RepairScreen() {
  const { pageSet, jobStamp } = usePageSet();
  const [run] = useParameter("run");
  const repair = useResource(() => getRepair(pageSet.id), [jobStamp]);
  return (
    <Loaded resource={repair}>
      {({ proposal }) =>
        proposal && (run === null || Number(run) === proposal.run) ? (
          <Review key={proposal.id} proposal={proposal} onChanged={repair.reload} />
        ) : (
          <Start isReplacing={Boolean(proposal)} />
        )
      }
    </Loaded>
  );
}
