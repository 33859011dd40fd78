import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { Dialog } from "../../kit/Dialog";
import { FieldTag } from "../../kit/FieldTag";
import { number } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { useAction } from "../../kit/useAction";
import { join, listOffers, type Offer, type SiteTable, unjoin } from "./api";

interface Props {
  table: SiteTable;
  onChanged: () => Promise<unknown>;
}

const useOffers = (table: SiteTable) =>
  useResource(() => listOffers(table.page_set), [table.joins.length]);

function JoinButton({ table, offer, onChanged }: Props & { offer: Offer }) {
  const [make, busy] = useAction(() => join(table.page_set, offer).then(onChanged));
  return (
    <button type="button" class="button" disabled={busy} onClick={make}>
      Join {offer.target_name}
    </button>
  );
}

function Leads({ offer: { field, target_name, found, tried } }: { offer: Offer }) {
  return (
    <>
      <FieldTag name={field} /> leads to a page of {target_name} in {number(found)} of{" "}
      {number(tried)} records tried.
    </>
  );
}

/** Offered unasked where most of the records link to another set's pages. */
export function JoinOffer(props: Props) {
  const offer = useOffers(props.table).data?.find(({ found, tried }) => 2 * found > tried);
  if (!offer) return null;
  return (
    <Banner action={<JoinButton {...props} offer={offer} />}>
      <Leads offer={offer} /> Joined, the two give one table.
    </Banner>
  );
}

export function JoinDialog({ onClose, ...props }: Props & { onClose: () => void }) {
  const { table, onChanged } = props;
  const offers = useOffers(table);
  const [part, busy] = useAction((target: number) => unjoin(target).then(onChanged));
  return (
    <Dialog title={`The detail pages of ${table.name}`} action="Close" onClose={onClose}>
      <p class="muted">
        Each row takes in the values of the page that it links to. A set that is joined gives up its
        own table, and that table's history.
      </p>
      {table.joins.map(({ field, target, target_name }) => (
        <div key={target} class="row">
          <span class="fill">
            {target_name} is joined by <FieldTag name={field} />
          </span>
          <button type="button" class="button" disabled={busy} onClick={() => part(target)}>
            Part from {target_name}
          </button>
        </div>
      ))}
      <Loaded resource={offers}>
        {(found) => (
          <>
            {found.map((offer) => (
              <div key={`${offer.target} ${offer.field}`} class="row">
                <span class="fill">
                  <Leads offer={offer} />
                </span>
                <JoinButton {...props} offer={offer} />
              </div>
            ))}
            {!found.length && !table.joins.length && (
              <p>
                No field here links to the pages of another set. Put the detail pages in a set of
                their own, label the list's link, then publish and run both.
              </p>
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
