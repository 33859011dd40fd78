/** A mixed upload's piles, for the user to confirm as page sets. */
import { useState } from "preact/hooks";
import * as api from "../../api/endpoints";
import type { PageSet } from "../../api/types";
import { useResource } from "../../api/useResource";
import { count, number } from "../../kit/format";
import { IconButton } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { useAction } from "../../kit/useAction";
import { type Pile, type Upload, uploads } from "./api";
import { type Destination, placements, proposed } from "./placing";
import { FileNotes } from "./Report";

interface Props {
  upload: Upload;
  onPlaced: (upload: Upload) => void;
  onCancel: () => void;
}

export function Sorting(props: Props) {
  const pageSets = useResource(() => api.pageSets.list(props.upload.project), []);
  return <Loaded resource={pageSets}>{(sets) => <Piles {...props} pageSets={sets} />}</Loaded>;
}

function Piles({ upload, pageSets, onPlaced, onCancel }: Props & { pageSets: PageSet[] }) {
  const [destinations, setDestinations] = useState(() => proposed(upload, pageSets));
  const [confirm, busy] = useAction(() =>
    uploads.confirm(upload.id, placements(destinations)).then(onPlaced),
  );
  const pagesIn = (piles: Pile[]) => piles.reduce((sum, pile) => sum + pile.page_count, 0);
  const kept = pagesIn(upload.piles.filter((pile) => destinations[pile.number]?.to !== "nowhere"));
  const dropped = pagesIn(upload.piles) - kept;
  const templates = upload.piles.filter((pile) => pile.kind === "template").length;

  return (
    <form
      class="card sorting"
      aria-label={`Sorting of ${upload.name}`}
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) confirm();
      }}
    >
      <div class="padded" role="status">
        <h2>
          {upload.name}: {count(pagesIn(upload.piles), "page")} for {count(templates, "page set")}
        </h2>
        <p class="muted">
          A page set holds one site's pages of one template. Check where each pile goes. To join
          piles, give them one name.
        </p>
        <FileNotes report={upload} />
      </div>
      {destinations.map((destination, index) => (
        <PileRow
          key={index}
          upload={upload}
          pile={upload.piles[index] as Pile}
          pageSets={pageSets}
          destination={destination}
          onChange={(changed) => setDestinations((all) => all.with(index, changed))}
        />
      ))}
      <div class="row padded">
        <span class="fill muted">{dropped > 0 && `${count(dropped, "page")} left out`}</span>
        <button type="button" class="button" onClick={onCancel}>
          Cancel the upload
        </button>
        <button type="submit" class="button primary" disabled={busy || !kept}>
          Add {count(kept, "page")}
        </button>
      </div>
    </form>
  );
}

interface RowProps {
  upload: Upload;
  pile: Pile;
  pageSets: PageSet[];
  destination: Destination;
  onChange: (destination: Destination) => void;
}

function PileRow({ upload, pile, pageSets, destination, onChange }: RowProps) {
  const [shown, setShown] = useState(0);
  const { data } = useResource(
    () => uploads.arrivals(upload.id, { pile: pile.number, offset: shown, limit: 1 }),
    [shown],
  );
  const page = data?.results[0];
  const twin = pageSets.find(({ id }) => id === pile.fits);
  const note = {
    template: twin && `The same template as ${twin.name}.`,
    strays: "Each is unlike the other pages: error pages, perhaps, or an index.",
    shells: upload.advice,
  }[pile.kind];
  const turn = (by: number) => setShown((shown + by + pile.page_count) % pile.page_count);
  const choose = (value: string) =>
    onChange({ ...destination, to: Number(value) || (value as Destination["to"]) });

  return (
    <fieldset class="pile" aria-label={pile.name}>
      <div class="thumbnail" inert>
        {page && (
          <iframe
            key={page.id}
            src={uploads.previewUrl(page.id)}
            title={page.name}
            sandbox="allow-same-origin"
            loading="lazy"
          />
        )}
      </div>
      <div class="stack">
        <div>
          <h3>
            {pile.name} <span class="badge">{count(pile.page_count, "page")}</span>
          </h3>
          {note && <p class="hint">{note}</p>}
        </div>
        <ul class="hint" aria-label="Some of its pages">
          {pile.examples?.map(({ name, title }) => (
            <li key={name} class="row" title={title}>
              {title && <span class="clip example-title">{title}</span>}
              <span class="clip example-name">{name}</span>
            </li>
          ))}
        </ul>
        <div class="row wrap">
          <select
            aria-label="Goes to"
            value={destination.to}
            onChange={(event) => choose(event.currentTarget.value)}
          >
            <option value="new">A new page set</option>
            {pageSets.map(({ id, name }) => (
              <option key={id} value={id}>
                Add to {name}
              </option>
            ))}
            <option value="nowhere">Leave out</option>
          </select>
          {destination.to === "new" && (
            <input
              required
              pattern=".*\S.*"
              aria-label="Name of the new page set"
              value={destination.name}
              onInput={(event) => onChange({ ...destination, name: event.currentTarget.value })}
            />
          )}
        </div>
        <div class="row pager hint">
          <IconButton icon="left" label="Show the previous page" onClick={() => turn(-1)} />
          {number(shown + 1)} of {number(pile.page_count)}
          <IconButton icon="right" label="Show the next page" onClick={() => turn(1)} />
          <span class="clip">{page?.name}</span>
        </div>
      </div>
    </fieldset>
  );
}
