import type { PageSet } from "../../api/types";
import { useResource } from "../../api/useResource";
import { Icon } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { JobProgress } from "../../shell/JobBanner";
import { tabAddress, useParameter } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { compare, type Sides, type Version } from "./api";
import { ChangedCells } from "./ChangedCells";
import { ExpressionChanges, ScoreChanges, SettingChanges } from "./Differences";
import { useJob } from "./following";

const DRAFT = "draft";

/** Without `newer`, the comparison is with the draft. */
export function compareAddress(pageSet: PageSet, older: number, newer?: number): string {
  return `${tabAddress(pageSet, "versions")}?old=${older}&new=${newer ?? DRAFT}`;
}

export function Compare({ versions, hasDraft }: { versions: Version[]; hasDraft: boolean }) {
  const { pageSet } = usePageSet();
  const [older, setOlder] = useParameter("old");
  const [newer, setNewer] = useParameter("new");
  const sides = { old: Number(older), new: Number(newer) || undefined };
  const options = versions.map(({ number }) => (
    <option key={number} value={number}>
      Version {number}
    </option>
  ));
  return (
    <div class="sheet">
      <div class="row wrap">
        <a class="button quiet" href={tabAddress(pageSet, "versions")}>
          <Icon name="left" />
          All versions
        </a>
        <label class="row">
          Compare
          <select value={sides.old} onChange={(event) => setOlder(event.currentTarget.value)}>
            {options}
          </select>
        </label>
        <label class="row">
          with
          <select value={sides.new ?? DRAFT} onChange={(e) => setNewer(e.currentTarget.value)}>
            {hasDraft && <option value={DRAFT}>The draft</option>}
            {options}
          </select>
        </label>
      </div>
      <Differences key={`${older} ${newer}`} sides={sides} />
    </div>
  );
}

function Differences({ sides }: { sides: Sides }) {
  const { pageSet } = usePageSet();
  const [job, follow] = useJob();
  const comparison = useResource(async () => {
    // The draft or the annotations may change under a job, and then another one is needed.
    for (;;) {
      const asked = await compare(pageSet.id, sides);
      if (asked.comparison) return asked.comparison;
      await follow(asked.job);
    }
  }, []);
  if (job) return <JobProgress job={job} />;
  const names = {
    old: `Version ${sides.old}`,
    new: sides.new ? `Version ${sides.new}` : "The draft",
  };
  return (
    <Loaded resource={comparison}>
      {({ expression, settings, old_scores, new_scores }) => (
        <>
          <div class="side-by-side">
            <ScoreChanges names={names} before={old_scores} after={new_scores} />
            <SettingChanges names={names} settings={settings} />
          </div>
          {[...new Set(expression.map(({ design }) => design))].map((design) => (
            <ExpressionChanges
              key={design}
              names={names}
              title={design ? `${design}: expression` : "Expression"}
              parts={expression.filter((part) => part.design === design)}
            />
          ))}
          <ChangedCells names={names} sides={sides} />
        </>
      )}
    </Loaded>
  );
}
