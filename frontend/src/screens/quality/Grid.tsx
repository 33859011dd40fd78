import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { FieldTag } from "../../kit/FieldTag";
import { Loaded } from "../../kit/Loaded";
import { own } from "../../kit/own";
import { Pager } from "../../kit/Pager";
import { usePageSet } from "../../shell/scopes";
import { addressWith } from "./address";
import { type Counts, listPageScores, type PageScore, type Scope, type Scores } from "./api";

const PAGES_SHOWN = 40;
const OUTCOMES = {
  good: { sign: "✓", meaning: "right" },
  warn: { sign: "◐", meaning: "partly right" },
  danger: { sign: "✕", meaning: "wrong" },
  unchecked: { sign: "", meaning: "not checked" },
};

type Outcome = keyof typeof OUTCOMES;

function outcomeOf(counts: Counts | undefined): Outcome {
  if (!counts) return "unchecked";
  if (counts.f1 === null || counts.f1 === 1) return "good";
  return counts.f1 ? "warn" : "danger";
}

/** The grid is one stop for Tab. The arrow keys go from error to error. */
function moveFocus(event: KeyboardEvent) {
  const step = own({ ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }, event.key);
  if (!step) return;
  const links = [...(event.currentTarget as HTMLElement).querySelectorAll("a")];
  const column = (link: Element) => link.closest("td")?.cellIndex ?? 0;
  if (event.key === "ArrowUp" || event.key === "ArrowDown") {
    links.sort((one, other) => column(one) - column(other));
  }
  links[links.indexOf(event.target as HTMLAnchorElement) + step]?.focus();
  event.preventDefault();
}

export function Grid({ scores, scope }: { scores: Scores; scope: Scope }) {
  const { pageSet } = usePageSet();
  const [offset, setOffset] = useState(0);
  const found = useResource(
    () => listPageScores(pageSet.id, { scope, offset, limit: PAGES_SHOWN }),
    [scores, offset],
  );
  const fields = scores.by_field.map(({ field }) => field);
  return (
    <section class="card">
      <div class="bar">
        <h2>Page by field</h2>
        <span class="hint fill">Most errors first</span>
        {Object.entries(OUTCOMES).map(([outcome, { sign, meaning }]) => (
          <span key={outcome} class="row hint legend">
            <span class={`grid-cell ${outcome}`} aria-hidden>
              {sign}
            </span>
            {meaning}
          </span>
        ))}
        <Pager
          noun="pages"
          offset={offset}
          size={PAGES_SHOWN}
          total={scores.pages}
          onChange={setOffset}
        />
      </div>
      <Loaded resource={found}>
        {({ results }) => <Cells pages={results} fields={fields} scope={scope} />}
      </Loaded>
    </section>
  );
}

function Cells({ pages, fields, scope }: { pages: PageScore[]; fields: string[]; scope: Scope }) {
  let links = 0;

  function cell(page: PageScore, field: string) {
    const counts = own(page.by_field, field);
    const outcome = outcomeOf(counts);
    const { sign, meaning } = OUTCOMES[outcome];
    const tally =
      counts && `${counts.correct} right, ${counts.extracted} extracted, ${counts.expected} true`;
    const title = `${field} in ${page.name}: ${tally ?? meaning}`;
    const look = { class: `grid-cell ${outcome}`, title };
    if (outcome === "good" || outcome === "unchecked") {
      return (
        <span {...look} role="img" aria-label={meaning}>
          {sign}
        </span>
      );
    }
    const address = addressWith({ scope, field, kind: "", page: page.page, error: 0 });
    return (
      <a {...look} href={address} aria-label={title} tabIndex={links++ ? -1 : 0}>
        {sign}
      </a>
    );
  }

  return (
    <div class="page-grid">
      <table aria-label="Page by field" onKeyDown={moveFocus}>
        <thead>
          <tr>
            <td />
            {pages.map(({ page, name }) => (
              <th key={page} scope="col" title={name}>
                <span class="clip">{name.split("/").findLast(Boolean)}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {fields.map((field) => (
            <tr key={field}>
              <th scope="row">
                <FieldTag name={field} />
              </th>
              {pages.map((page) => (
                <td key={page.page}>{cell(page, field)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
