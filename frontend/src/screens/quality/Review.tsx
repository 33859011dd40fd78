/** One page's errors, each shown at its place. */
import { useEffect, useMemo, useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { Empty } from "../../kit/Empty";
import { count } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { Split } from "../../kit/Split";
import { notify } from "../../kit/toasts";
import { useAction } from "../../kit/useAction";
import { REPEATS, useShortcut } from "../../kit/useShortcut";
import { PagePane } from "../../shell/PagePane";
import { navigate, useParameter } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { type CurrentPage, useCurrentPage } from "../../shell/useCurrentPage";
import { addressWith, KINDS, useFilter } from "./address";
import { getPageMismatches, listMismatches, type PlacedMismatch } from "./api";
import { ErrorCard } from "./ErrorCard";
import { Fixed } from "./Fixed";
import { type Fix, undoLast } from "./fixes";
import { marksOf } from "./marks";

export function Review() {
  return <Loaded resource={useCurrentPage()}>{(page) => <PageReview page={page} />}</Loaded>;
}

function PageReview({ page }: { page: CurrentPage }) {
  const { pageSet, jobStamp } = usePageSet();
  const { scope = "all", field, kind } = useFilter();
  const [wanted, open] = useParameter("error");
  const [fixes, setFixes] = useState<Fix[]>([]);
  const fix = fixes.at(-1);
  const found = useResource(
    async () => ({ page: page.id, ...(await getPageMismatches(page.id)) }),
    [page.id, jobStamp],
  );
  const report = found.data?.page === page.id ? found.data : undefined;
  useEffect(() => setFixes([]), [page.id]);

  const errors = useMemo(() => {
    const isWanted = (each: PlacedMismatch) =>
      each.field === (field ?? each.field) && each.kind === (kind ?? each.kind);
    return report?.mismatches.filter(isWanted) ?? [];
  }, [report, field, kind]);
  const marks = useMemo(() => errors.flatMap(marksOf), [errors]);
  // Once an error is fixed, the one after it has its index.
  const current = errors.find((each) => each.index >= Number(wanted)) ?? errors.at(-1);
  const position = current ? errors.indexOf(current) : -1;

  const [nextPage] = useAction(async () => {
    const query = { scope, field, kind, after: page.id, offset: 0, limit: 1 };
    const [next] = (await listMismatches(pageSet.id, query)).results;
    if (next && next.page !== page.id) {
      navigate(addressWith({ page: next.page, error: next.index }), { replace: true });
    } else if (current) notify("No other page has such an error.");
    else navigate(addressWith({ error: "", field: "", kind: "" }));
  });
  const step = (by: number) => {
    const next = errors[position + by];
    if (next) open(String(next.index));
    else if (by > 0) nextPage();
  };
  useShortcut("j", () => step(1), "Next error", REPEATS);
  useShortcut("k", () => step(-1), "Previous error of the page", REPEATS);
  useShortcut("n", nextPage, "Next page with errors");
  useShortcut("q", () => navigate(addressWith({ error: "" })), "Back to the scores");

  async function undo() {
    const left = await undoLast(fixes);
    await found.reload();
    setFixes(left);
  }

  const hidden = (report?.mismatches.length ?? 0) - errors.length;
  return (
    <Split label="Width of the page beside its errors" initial={62}>
      <PagePane
        page={page}
        badge={report?.seen && <span class="badge">used to learn or label</span>}
        notice={report?.reason && <Banner tone="warn">{report.reason}</Banner>}
        marks={marks}
        activeIds={current && [String(current.index)]}
        scrollTo={current && marksOf(current)[0]}
        onPick={({ markId }) => markId && open(markId)}
      />
      <section class="pane" aria-label="Errors of the page">
        <div class="bar">
          <a class="button quiet" href={addressWith({ error: "" })}>
            <Icon name="left" />
            Scores <kbd>Q</kbd>
          </a>
          <h2 class="fill">{report && count(errors.length, "error")}</h2>
          <button type="button" class="button" onClick={nextPage}>
            Next page with errors <kbd>N</kbd>
          </button>
        </div>
        {fix && <Fixed fix={fix} onUndo={undo} />}
        <div class="scroll">
          <Loaded resource={{ ...found, data: report }}>
            {(report) =>
              report.mismatches.length ? (
                <ol>
                  {errors.map((error) => (
                    <ErrorCard
                      key={error.index}
                      error={error}
                      report={report}
                      current={error === current}
                      onOpen={() => open(String(error.index))}
                      onChanged={(done) =>
                        found.reload().then(() => done && setFixes((before) => [...before, done]))
                      }
                    />
                  ))}
                </ol>
              ) : (
                <Flawless annotated={report.scored} />
              )
            }
          </Loaded>
          {hidden > 0 && (
            <p class="padded muted">
              Showing only: {[field, kind && KINDS[kind]].filter(Boolean).join(", ")}.{" "}
              <a href={addressWith({ field: "", kind: "" })}>Show {count(hidden, "other error")}</a>
            </p>
          )}
        </div>
        <p class="review-keys hint">
          <kbd>J</kbd> next error · <kbd>K</kbd> previous
        </p>
      </section>
    </Split>
  );
}

function Flawless({ annotated }: { annotated: boolean }) {
  return annotated ? (
    <Empty icon="check" title="No errors on this page">
      The extractor gives exactly the annotated values.
    </Empty>
  ) : (
    <Empty icon="page" title="This page is not scored">
      It has no confirmed annotation to compare with.
    </Empty>
  );
}
