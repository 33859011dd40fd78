/** What the draft gives on all pages of the set, which a job counts. */
import type { Job } from "../../api/types";
import { count, number, percent } from "../../kit/format";
import { usePageSet } from "../../shell/scopes";
import { useGoToPage } from "../../shell/useCurrentPage";
import type { Tally } from "./api";

function Counting({ job }: { job?: Job | null }) {
  if (job?.state === "failed") return <span class="badge danger">{job.error}</span>;
  return (
    <span class="muted">Checking all pages… {job?.progress ? percent(job.progress) : ""}</span>
  );
}

interface FindingProps {
  tone: string;
  text: string;
  pages: number[];
  page?: number;
}

/** Each press goes to the next of its pages. */
function Finding({ tone, text, pages, page }: FindingProps) {
  const goTo = useGoToPage();
  const next = pages[(pages.indexOf(page ?? 0) + 1) % pages.length];
  return next === undefined ? null : (
    <button
      type="button"
      class={`badge ${tone}`}
      title="Go to the next such page"
      onClick={() => goTo(next)}
    >
      {text}
    </button>
  );
}

export function RecordsTally({ tally, page }: { tally?: Tally; page?: number }) {
  const { pageSet } = usePageSet();
  const counts = tally?.counts;
  if (!counts) return <Counting job={tally?.job} />;
  const { partial, rejected } = counts.by_status;
  const findings = [
    { tone: "danger", text: `${number(rejected?.count ?? 0)} rejected`, pages: rejected?.pages },
    { tone: "warn", text: `${number(partial?.count ?? 0)} partial`, pages: partial?.pages },
    ...Object.entries(counts.by_field).flatMap(([name, field]) => [
      {
        tone: "warn",
        text: `${name}: ${number(field.flagged)} flagged`,
        pages: field.flagged_pages,
      },
      {
        tone: "",
        text: `${name}: ${number(counts.records - field.records)} empty`,
        pages: field.lacking_pages,
      },
    ]),
  ];
  return (
    <>
      <span class="muted">
        {count(counts.records, "record")} in {count(pageSet.page_count, "page")}
      </span>
      {findings.map(({ pages = [], ...finding }) => (
        <Finding key={finding.text} pages={pages} page={page} {...finding} />
      ))}
    </>
  );
}
