/** Which page comes next, and whether it comes pre-filled. */
import { useRef, useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { count } from "../../kit/format";
import { notify } from "../../kit/toasts";
import { useAction } from "../../kit/useAction";
import { useCan } from "../../shell/access";
import { useChoice } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { useGoToPage } from "../../shell/useCurrentPage";
import { getOffer, getProgress, type Offer, type Order } from "./api";

const ORDERS: Record<Order, string> = {
  informative: "Most informative",
  random: "Random sample",
  mine: "Waiting for me",
  confirmed: "To approve",
};
const PRE_FILLS = "annotate:pre-fill";
/** As many as the API takes. */
const MOST_SKIPPED = 200;

export type Offers = ReturnType<typeof useOffers>;

export function useOffers(page: number) {
  const { pageSet } = usePageSet();
  const goTo = useGoToPage();
  const [order, setOrder] = useChoice("order", ORDERS);
  const [offer, setOffer] = useState<Offer>();
  const [preFills, setPreFills] = useState(() => localStorage.getItem(PRE_FILLS) === "true");
  const passed = useRef<number[]>([]);

  function follow(next: Offer) {
    if (next.page === null) return notify(next.reason);
    setOffer(next);
    goTo(next.page);
  }

  return {
    order,
    preFills,
    /** Why this page was offered, if it was. */
    reason: offer?.page === page ? offer.reason : undefined,
    setOrder(next: Order) {
      passed.current = [];
      setOrder(next);
    },
    setPreFills(wanted: boolean) {
      localStorage.setItem(PRE_FILLS, String(wanted));
      setPreFills(wanted);
    },
    async startOn(wanted: Order) {
      const first = await getOffer(pageSet.id, wanted, []);
      setOrder(wanted);
      follow(first);
    },
    async next() {
      passed.current = [...passed.current, page].slice(-MOST_SKIPPED);
      let next = await getOffer(pageSet.id, order, passed.current);
      if (next.page === null && passed.current.length > 1) {
        passed.current = [page];
        next = await getOffer(pageSet.id, order, passed.current);
      }
      follow(next);
    },
  };
}

export function OfferSettings({ offers }: { offers: Offers }) {
  const { pageSet } = usePageSet();
  const canReview = useCan("review");
  const orders = Object.entries(ORDERS).filter(([order]) => canReview || order !== "confirmed");
  return (
    <>
      <select
        aria-label="Next page"
        title="Which page comes next"
        value={offers.order}
        onChange={(event) => offers.setOrder(event.currentTarget.value as Order)}
      >
        {orders.map(([order, name]) => (
          <option key={order} value={order}>
            {name}
          </option>
        ))}
      </select>
      {pageSet.has_draft && (
        <label class="row">
          <input
            type="checkbox"
            checked={offers.preFills}
            onChange={() => offers.setPreFills(!offers.preFills)}
          />
          Pre-fill new pages
        </label>
      )}
    </>
  );
}

/** Tells a user who comes to the screen of pages that are assigned, returned or left unfinished. */
export function Waiting({ offers }: { offers: Offers }) {
  const { pageSet } = usePageSet();
  const canAnnotate = useCan("annotate");
  const waiting = useResource(async () => (await getProgress(pageSet.id)).stages.mine, []);
  const [start] = useAction(() => offers.startOn("mine").then(() => waiting.set(0)));
  if (!canAnnotate || !waiting.data || offers.order === "mine") return null;
  const button = (
    <button type="button" class="button" onClick={start}>
      Start
    </button>
  );
  return (
    <Banner action={button} onDismiss={() => waiting.set(0)}>
      {count(waiting.data, "page waits", "pages wait")} for you.
    </Banner>
  );
}
