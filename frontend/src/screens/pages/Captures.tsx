import { useState } from "preact/hooks";
import type { Page } from "../../api/types";
import { useResource } from "../../api/useResource";
import { Dialog } from "../../kit/Dialog";
import { fileSize } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { Pager } from "../../kit/Pager";
import { day, timeOfDay } from "../../shell/dates";
import { tabAddress } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { listCaptures } from "./api";

const CAPTURES_SHOWN = 10;

const timeOf = (page: Page) => page.seen_at ?? page.created_at;

export function CaptureBadge({ page }: { page: Page }) {
  if (!page.ended_at) return null;
  return page.is_gone ? (
    <span class="badge warn">gone since {day(page.ended_at)}</span>
  ) : (
    <span class="badge">earlier capture, of {day(timeOf(page))}</span>
  );
}

/** A page as it was each time that it had changed. */
export function Captures({ page, onClose }: { page: Page; onClose: () => void }) {
  const { pageSet } = usePageSet();
  const [offset, setOffset] = useState(0);
  const found = useResource(
    () => listCaptures(page.id, { offset, limit: CAPTURES_SHOWN }),
    [offset],
  );
  return (
    <Dialog title={`Captures of ${page.name}`} action="Close" onClose={onClose}>
      <Loaded resource={found}>
        {({ count, results }) => (
          <>
            <table class="table" aria-label="Captures">
              <tbody>
                {results.map((each) => (
                  <tr key={each.id}>
                    <th scope="row" class="wide">
                      <a href={tabAddress(pageSet, each.annotated ? "annotate" : "label", each.id)}>
                        {day(timeOf(each))}, {timeOfDay(timeOf(each))}
                      </a>
                    </th>
                    <td class="tight">
                      {!each.ended_at && <span class="badge">newest</span>}{" "}
                      {each.is_gone && <CaptureBadge page={each} />}{" "}
                      {each.annotated && <span class="badge good">annotated</span>}
                    </td>
                    <td class="number muted">{fileSize(each.size)}</td>
                  </tr>
                ))}
              </tbody>
            </table>
            <Pager
              noun="captures"
              offset={offset}
              size={CAPTURES_SHOWN}
              total={count}
              onChange={setOffset}
            />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
