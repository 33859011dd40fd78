import { count, legible } from "../../kit/format";
import { useGoToPage } from "../../shell/useCurrentPage";
import type { Group, Hit } from "./api";
import { placeOf } from "./Spotlight";

/** Characters of a found value that are shown before what was searched for. */
const LEAD_IN = 24;

export function Coverage({ group: { pages, surveyed, values } }: { group: Group }) {
  return (
    <span
      class={pages < surveyed ? "coverage partial" : "coverage"}
      title={`${count(values, "value")} on ${pages} of the ${count(surveyed, "page")} that were learnt from`}
    >
      {values >= 1.5 * pages && pages > 0 && `${Math.round(values / pages)} a page · `}
      {pages}/{surveyed} pages
    </span>
  );
}

interface Props {
  group: Group;
  /** What a search found in it, which takes the place of the samples. */
  hit?: Hit;
  searched?: string;
}

export function Samples({ group, hit, searched = "" }: Props) {
  const goTo = useGoToPage();
  if (hit) {
    const text = legible(hit.value.text);
    const at = Math.max(text.toLowerCase().indexOf(searched.toLowerCase()), 0);
    return (
      <button
        type="button"
        class="samples hit"
        title="Show it in its page"
        data-groups={hit.value.group}
        data-place={placeOf(hit.page, hit.value.span.start)}
        onClick={() => goTo(hit.page)}
      >
        <span class="clip">
          {at > LEAD_IN ? `…${text.slice(at - LEAD_IN, at)}` : text.slice(0, at)}
          <mark>{text.slice(at, at + searched.length)}</mark>
          {text.slice(at + searched.length)}
        </span>
        <span class="hint clip">{hit.page_name}</span>
      </button>
    );
  }
  const samples = group.samples.map(legible);
  return (
    <p class="samples" title={samples.join("\n")}>
      {samples.map((sample, index) => (
        <span key={index} class="clip">
          {sample}
        </span>
      ))}
      {samples.length === 0 && <span class="muted">No text on the learning pages</span>}
    </p>
  );
}
