import { FieldTag } from "../../kit/FieldTag";
import { Icon } from "../../kit/Icon";
import { useCan } from "../../shell/access";
import { useProject } from "../../shell/scopes";
import type { Cell, Sample, Site } from "./api";
import type { Corrections } from "./useCorrections";

const MEANINGS_OFFERED = 4;

interface Props {
  site: Site;
  cell: Cell;
  corrections: Corrections;
  /** Where there is a page beside this, it goes to a sample's. */
  onShow?: (sample: Sample) => void;
}

/** What a field gives on a site and why, with each correction as one button. */
export function CellReview({ site, cell, corrections, onShow }: Props) {
  const canEdit = useCan("edit");
  const disabled = corrections.busy || !canEdit;
  const map = useProject().fields.find(({ name }) => name === cell.field)?.value_map ?? [];
  const meanings = [...new Set(map.flatMap(([, meaning]) => meaning || []))];
  const isMeaningAsked =
    (cell.unread || cell.state === "not_found") &&
    meanings.length > 0 &&
    meanings.length <= MEANINGS_OFFERED;
  const hasLabel = cell.filled > 0 || cell.is_proposed;
  return (
    <div class="stack cell-review">
      <div class="row">
        <FieldTag name={cell.field} />
        <span class="clip muted">{site.name}</span>
        {cell.is_proposed && <span class="badge proposed push">Proposed</span>}
      </div>
      {cell.samples.length > 0 ? (
        <ul aria-label="Samples">
          {cell.samples.map((sample) => (
            <li key={sample.text}>
              {onShow ? (
                <button type="button" title="Show it in its page" onClick={() => onShow(sample)}>
                  {sample.text || "No value"}
                </button>
              ) : (
                sample.text || "No value"
              )}
            </li>
          ))}
        </ul>
      ) : (
        <p>{cell.state === "left_empty" ? "It is left empty on this site." : "It stays empty."}</p>
      )}
      {cell.reason && <p class="hint">{cell.reason}</p>}
      {cell.doubt && cell.doubt !== cell.reason && (
        <p class="banner warn">
          <Icon name="alert" />
          {cell.doubt}
        </p>
      )}
      {isMeaningAsked && (
        <fieldset aria-label="Meanings">
          <p class="hint">
            {cell.unread ? "On this site, that means" : "On all of this site's pages, it is"}
          </p>
          {meanings.map((meaning) => (
            <button
              key={meaning}
              type="button"
              class="button"
              disabled={disabled}
              onClick={() => corrections.mean(site, cell, meaning)}
            >
              <span class="clip">{meaning}</span>
            </button>
          ))}
        </fieldset>
      )}
      {cell.others.length > 0 && (
        <fieldset aria-label="Other readings">
          <p class="hint">{hasLabel ? "Take instead" : "Take one of these"}</p>
          {cell.others.map((other) => (
            <button
              key={other.text}
              type="button"
              class="button"
              disabled={disabled}
              onClick={() => corrections.take(site, cell, other)}
            >
              <span class="clip">{other.text}</span>
            </button>
          ))}
        </fieldset>
      )}
      {canEdit && hasLabel && (
        <div class="row">
          {(cell.is_proposed || cell.doubt) && !cell.unread && (
            <button
              type="button"
              class="button"
              disabled={disabled}
              onClick={() => corrections.keep(site, cell)}
            >
              <Icon name="check" />
              This is right
            </button>
          )}
          <button
            type="button"
            class="button quiet"
            disabled={disabled}
            onClick={() => corrections.leaveEmpty(site, cell)}
          >
            Leave it empty
          </button>
        </div>
      )}
      {canEdit && !onShow && <p class="hint">Click the cell to point at the value in the page.</p>}
    </div>
  );
}
