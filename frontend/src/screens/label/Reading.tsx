import { useState } from "preact/hooks";
import { legible } from "../../kit/format";
import type { GroupValue } from "./api";
import { placeOf } from "./Spotlight";

const VALUES_SHOWN = 3;

interface Props {
  page: number;
  values: GroupValue[];
  /** How many values at the start another reading has too. */
  alike?: number;
  shorten?: (text: string) => string;
}

/** One reading of a cell. Each of its values leads to its place in the page. */
export function Reading({ page, values, alike = 0, shorten = String }: Props) {
  const [whole, setWhole] = useState(false);
  // The last value that is alike stays, to show where the readings part.
  const skipped = whole || alike < VALUES_SHOWN ? 0 : alike - 1;
  const listed = whole ? values : values.slice(skipped, skipped + VALUES_SHOWN);
  const more = values.length - skipped - listed.length;
  return (
    <div class="reading">
      {skipped > 0 && (
        <button type="button" class="value hint" onClick={() => setWhole(true)}>
          the same first {skipped}, then
        </button>
      )}
      {listed.map(({ text, group, span }, index) => (
        <button
          key={index}
          type="button"
          class="value clip"
          title={legible(text)}
          data-groups={group}
          data-place={placeOf(page, span.start)}
        >
          {legible(shorten(text))}
        </button>
      ))}
      {more > 0 && (
        <button type="button" class="value hint" onClick={() => setWhole(true)}>
          and {more} more
        </button>
      )}
    </div>
  );
}
