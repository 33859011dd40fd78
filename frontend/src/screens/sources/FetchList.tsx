import { count, number } from "../../kit/format";
import { Pager } from "../../kit/Pager";
import { day, timeOfDay } from "../../shell/dates";
import { tabAddress } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { type Fetch, isUnderWay } from "./api";

interface Props {
  results: Fetch[];
  count: number;
  shown?: Fetch;
  offset: number;
  size: number;
  onPage: (offset: number) => void;
}

function outcomeOf(fetch: Fetch): [tone: string, text: string] {
  if (isUnderWay(fetch)) return ["", "Under way"];
  if (fetch.state === "cancelled") return ["", "Stopped"];
  if (fetch.state === "failed") return ["danger", "Failed"];
  if (fetch.failed) return ["danger", `${number(fetch.failed)} failed`];
  return fetch.job?.warnings.length ? ["warn", "Needs a look"] : ["good", "Done"];
}

export function FetchList({ results, count: total, shown, offset, size, onPage }: Props) {
  const here = tabAddress(usePageSet().pageSet, "source");
  return (
    <section class="card">
      <div class="bar">
        <h2>Fetches</h2>
        <span class="push" />
        <Pager noun="fetches" offset={offset} size={size} total={total} onChange={onPage} />
      </div>
      <table class="table fetches" aria-label="Fetches">
        <tbody>
          {results.map((fetch, index) => {
            const [tone, text] = outcomeOf(fetch);
            return (
              <tr key={fetch.id} aria-current={fetch.id === shown?.id}>
                <th scope="row">
                  <a href={offset + index ? `${here}?fetch=${fetch.id}` : here}>
                    {day(fetch.created_at)}, {timeOfDay(fetch.created_at)}
                  </a>
                </th>
                <td class="number">{count(fetch.fetched, "page")}</td>
                <td class="tight">
                  <span class={`badge ${tone}`}>{text}</span>
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}
