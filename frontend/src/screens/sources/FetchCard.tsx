import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { count, number } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { Pager } from "../../kit/Pager";
import { Segments } from "../../kit/Segments";
import { useAction } from "../../kit/useAction";
import { useCan } from "../../shell/access";
import { day, timeOfDay } from "../../shell/dates";
import { JobOutcome, JobProgress } from "../../shell/JobBanner";
import { useChoice } from "../../shell/routing";
import { type Fetch, isUnderWay, listAddresses, resumeFetch } from "./api";

const ADDRESSES_SHOWN = 50;
const VIEWS = { all: "All addresses", "not-fetched": "Not fetched" };
const TONES = {
  waiting: "",
  fetched: "good",
  gone: "warn",
  skipped: "",
  failed: "danger",
  forbidden: "danger",
};

interface Props {
  fetch: Fetch;
  onChange: () => Promise<void>;
}

export function FetchCard({ fetch, onChange }: Props) {
  const counts = [
    ["good", fetch.fetched - fetch.unchanged, "new or changed"],
    ["", fetch.unchanged, "unchanged"],
    ["warn", fetch.gone, "gone"],
    ["danger", fetch.failed, "failed"],
  ] as const;
  return (
    <section class="card" aria-label="Fetch">
      <div class="bar">
        <h2>
          Fetch of {day(fetch.created_at)}, {timeOfDay(fetch.created_at)}
        </h2>
        {fetch.author && <span class="muted">by {fetch.author}</span>}
        <span class="push" />
        {counts
          .filter(([, value]) => value)
          .map(([tone, value, caption]) => (
            <span key={caption} class={`badge ${tone}`}>
              {number(value)} {caption}
            </span>
          ))}
      </div>
      <div class="padded">
        <Standing fetch={fetch} onChange={onChange} />
      </div>
      <Addresses fetch={fetch} />
    </section>
  );
}

function Standing({ fetch, onChange }: Props) {
  const canEdit = useCan("edit");
  const [resume, busy] = useAction(() => resumeFetch(fetch.id).finally(onChange));
  const action = canEdit && fetch.can_resume && (
    <button type="button" class="button" disabled={busy} onClick={resume}>
      Resume
    </button>
  );
  if (fetch.job && isUnderWay(fetch)) {
    return <JobProgress job={fetch.job} onCancel={canEdit ? onChange : undefined} />;
  }
  if (fetch.job && fetch.state !== "cancelled") {
    return <JobOutcome job={fetch.job} action={action} />;
  }
  if (fetch.finished_at) return <Banner>Fetched {count(fetch.fetched, "page")}</Banner>;
  return (
    <Banner action={action}>
      Stopped after {number(fetch.done)} of {count(fetch.known, "page")}. What was fetched is kept.
    </Banner>
  );
}

function Addresses({ fetch }: { fetch: Fetch }) {
  const [view, setView] = useChoice("show", VIEWS);
  const [offset, setOffset] = useState(0);
  const query = { offset, limit: ADDRESSES_SHOWN, not_fetched: view === "not-fetched" };
  const addresses = useResource(
    () => listAddresses(fetch.id, query),
    [view, offset, fetch.done, fetch.known, fetch.state],
  );
  const choose = (next: keyof typeof VIEWS) => {
    setOffset(0);
    setView(next);
  };
  return (
    <>
      <div class="bar addresses-bar">
        <Segments label="Addresses" options={VIEWS} value={view} onChange={choose} />
        <span class="push" />
        <Pager
          noun="addresses"
          offset={offset}
          size={ADDRESSES_SHOWN}
          total={addresses.data?.count ?? 0}
          onChange={setOffset}
        />
      </div>
      <Loaded resource={addresses}>
        {({ results }) =>
          results.length ? (
            <table class="table addresses" aria-label={VIEWS[view]}>
              <tbody>
                {results.map(({ url, kind, page_set, state, reason }) => (
                  <tr key={`${kind} ${page_set} ${url}`}>
                    <td class="wide">
                      <p class="clip" title={url}>
                        {url}
                      </p>
                      {reason && <p class="hint">{reason}</p>}
                    </td>
                    <td class="tight muted">{kind !== "page" && kind}</td>
                    <td class="tight">
                      {/* A missing style sheet loses no record, and is not counted as a failure. */}
                      <span class={`badge ${kind === "style" ? "" : TONES[state]}`}>{state}</span>
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          ) : (
            <p class="padded muted">
              {view === "all" && !isUnderWay(fetch)
                ? "An earlier fetch lists only the addresses that it did not get."
                : "None."}
            </p>
          )
        }
      </Loaded>
    </>
  );
}
