import { useState } from "preact/hooks";
import type { GroupValue } from "./api";
import { placeOf } from "./Spotlight";

const VALUES_SHOWN = 3;

interface Props {
  page: number;
  values: GroupValue[];
  shorten?: (text: string) => string;
}

/** One reading of a cell. Each of its values leads to its place in the page. */
export function Reading({ page, values, shorten = String }: Props) {
  const [whole, setWhole] = useState(false);
  const listed = whole ? values : values.slice(0, VALUES_SHOWN);
  return (
    <div class="reading">
      {listed.map(({ text, group, span }, index) => (
        <button
          key={index}
          type="button"
          class="value clip"
          title={text}
          data-groups={group}
          data-place={placeOf(page, span.start)}
        >
          {shorten(text)}
        </button>
      ))}
      {listed.length < values.length && (
        <button type="button" class="value hint" onClick={() => setWhole(true)}>
          and {values.length - listed.length} more
        </button>
      )}
    </div>
  );
}
