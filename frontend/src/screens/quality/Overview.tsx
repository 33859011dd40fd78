import { useEffect } from "preact/hooks";
import * as api from "../../api/endpoints";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { count, number } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { own } from "../../kit/own";
import { Segments } from "../../kit/Segments";
import { LabelFromAnnotations } from "../../shell/LabelFromAnnotations";
import { navigate } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { addressWith, SCOPES, useFilter } from "./address";
import { getQuality, type Quality, type Scope } from "./api";
import { Errors } from "./Errors";
import { FieldScores, Figures } from "./Figures";
import { Grid } from "./Grid";
import { Learners } from "./Learners";
import { NothingToScore } from "./NothingToScore";
import { RocChart } from "./RocChart";

const MEANINGS: Record<Scope, string> = {
  unseen: "used for neither learning nor labelling",
  sample: "drawn at random from the unseen ones, so the score is unbiased",
  seen: "that the extractor was made from, so the score flatters it",
  all: "seen and unseen together",
};

export function Overview() {
  const { pageSet, jobStamp } = usePageSet();
  const report = useResource(async () => {
    const [quality, draft] = await Promise.all([
      getQuality(pageSet.id),
      api.drafts.get(pageSet.id),
    ]);
    const unlabelled = quality.all.by_field
      .filter(({ field, expected }) => expected && !own(draft.labels, field)?.length)
      .map(({ field }) => field);
    return { quality, unlabelled, learntFrom: draft.learning_page_count };
  }, [jobStamp]);
  useEffect(() => {
    if (report.data?.quality.pending) report.reload();
  }, [report.data]);

  return (
    <Loaded resource={report}>
      {({ quality, ...draft }) => {
        if (quality.pending) return <Scoring quality={quality} />;
        if (!quality.all.pages) return <NothingToScore />;
        return <Report quality={quality} {...draft} />;
      }}
    </Loaded>
  );
}

/** A score of only the first pages would mislead, so none is shown until all are in. */
function Scoring({ quality: { all, pending } }: { quality: Quality }) {
  return (
    <div class="sheet">
      <div class="card padded">
        <p role="status">
          Scored {number(all.pages)} of {count(all.pages + pending, "annotated page")}…
        </p>
        <progress value={all.pages} max={all.pages + pending} aria-label="Scoring" />
      </div>
    </div>
  );
}

/** Those that have pages, and not just the same pages as another. The headline's comes first. */
function distinctScopes({ unseen, sample, seen }: Quality): Scope[] {
  const distinct = {
    unseen: unseen.pages,
    sample: sample.pages && sample.pages < unseen.pages,
    seen: seen.pages,
    all: seen.pages && unseen.pages,
  };
  return (Object.keys(SCOPES) as Scope[]).filter((scope) => distinct[scope]);
}

interface Props {
  quality: Quality;
  unlabelled: string[];
  learntFrom: number;
}

function Report({ quality, unlabelled, learntFrom }: Props) {
  const { pageSet } = usePageSet();
  const filter = useFilter();
  const scopes = distinctScopes(quality);
  const scope = scopes.find((each) => each === filter.scope) ?? scopes[0] ?? "all";
  const scores = quality[scope];
  const options = Object.fromEntries(
    scopes.map((each) => [each, `${SCOPES[each]} · ${number(quality[each].pages)}`]),
  ) as Record<Scope, string>;
  const choose = (scope: Scope) => navigate(addressWith({ scope }), { replace: true });

  return (
    <div class="sheet">
      <div class="row wrap">
        <div class="fill">
          <h2>Extracted against annotated</h2>
          <p class="muted">
            {count(scores.pages, "annotated page")}, {MEANINGS[scope]}. Ranges are 95% confidence
            intervals.
          </p>
        </div>
        {quality.all.mismatch_count > 0 && !unlabelled.length && <LabelFromAnnotations />}
        {scopes.length > 1 && (
          <Segments label="Pages to score" options={options} value={scope} onChange={choose} />
        )}
      </div>
      {unlabelled.length > 0 && (
        <Banner action={<LabelFromAnnotations look="primary" />}>
          No group feeds {unlabelled.join(", ")} yet, so every such value is missed.
        </Banner>
      )}
      {quality.unseen.pages === 0 && (
        <Banner tone="warn">
          Every annotated page was used for learning or labelling. For a fair score,{" "}
          {learntFrom < pageSet.page_count
            ? "annotate other pages."
            : "add more pages and annotate them, or tick only some pages and learn again."}
        </Banner>
      )}
      <Figures scores={scores} />
      <FieldScores scores={scores} />
      <Errors key={scope} scores={scores} filter={{ ...filter, scope }} />
      <Grid key={`grid ${scope}`} scores={scores} scope={scope} />
      <div class="with-aside">
        <Learners />
        <RocChart scores={scores} />
      </div>
    </div>
  );
}
