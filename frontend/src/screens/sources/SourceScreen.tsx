import { useEffect, useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { Empty } from "../../kit/Empty";
import { FieldTag } from "../../kit/FieldTag";
import { count, number } from "../../kit/format";
import { Icon } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { useAction } from "../../kit/useAction";
import { Can, useCan } from "../../shell/access";
import { Confirm } from "../../shell/Confirm";
import { tabAddress, useParameter } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { useRefresh } from "../runs/useRefresh";
import * as api from "./api";
import { FetchCard } from "./FetchCard";
import { FetchList } from "./FetchList";
import { Links } from "./Links";
import { SourceDialog, wayOf } from "./SourceDialog";

const FETCHES_SHOWN = 10;
const ADDRESSES_SHOWN = 3;
const PAGES = {
  list: "These, and their next pages",
  pages: "Just these",
  sitemap: "All that their sitemaps list",
};

export function SourceScreen() {
  const { pageSet, reloadPageSet, jobStamp } = usePageSet();
  const canEdit = useCan("edit");
  const [chosen] = useParameter("fetch");
  const [editing, setEditing] = useState(false);
  const [offset, setOffset] = useState(0);
  const sourcing = useResource(() => api.getSourcing(pageSet.id), [jobStamp]);
  const fetches = useResource(async () => {
    const list = await api.listFetches(pageSet.id, { offset, limit: FETCHES_SHOWN });
    return { ...list, shown: chosen ? await api.getFetch(Number(chosen)) : list.results[0] };
  }, [offset, chosen]);
  useRefresh(fetches, ({ results }) => results.some(api.isUnderWay));
  const isBusy = fetches.data?.results.some(api.isUnderWay) ?? false;
  const latest = fetches.data?.results[0];

  // A fetch adds pages, and may start learning.
  useEffect(() => void (latest && reloadPageSet()), [latest?.done, latest?.state]);

  const reload = () => Promise.all([sourcing.reload(), fetches.reload()]);
  const [start, starting] = useAction(() => api.startFetch(pageSet.id).finally(reload));
  const fetchNow = canEdit && (
    <button type="button" class="button" disabled={isBusy || starting} onClick={start}>
      <Icon name={api.GLOBE} />
      Fetch now
    </button>
  );
  const give = canEdit && (
    <button type="button" class="button primary" onClick={() => setEditing(true)}>
      Give addresses
    </button>
  );

  return (
    <div class="sheet">
      <Loaded resource={sourcing}>
        {(data) => (
          <>
            {data.source || data.followed_from.length ? (
              <div class="with-aside">
                <div class="stack">
                  {pageSet.has_draft && !data.is_published && <ToLabel />}
                  {data.unpublished.length > 0 && <ToPublish names={data.unpublished} />}
                  <Links sourcing={data} onChange={reload} />
                  <Loaded resource={fetches}>
                    {({ shown }) =>
                      shown ? (
                        <FetchCard key={shown.id} fetch={shown} onChange={fetches.reload} />
                      ) : (
                        <section class="card">
                          <Empty icon={api.GLOBE} title="Not fetched yet">
                            {canEdit ? "Press Fetch now." : "An editor can start a fetch."}
                          </Empty>
                        </section>
                      )
                    }
                  </Loaded>
                </div>
                <div class="stack">
                  <section class="card">
                    <div class="bar">
                      <h2>Source</h2>
                      <span class="push" />
                      {fetchNow}
                    </div>
                    <div class="stack padded">
                      <Summary sourcing={data} />
                      {data.source && !isBusy && (
                        <Can ability="edit">
                          <div class="row">
                            <button type="button" class="button" onClick={() => setEditing(true)}>
                              Change
                            </button>
                            <Confirm
                              action="Remove"
                              subject="the source"
                              onConfirm={() => api.removeSource(pageSet.id).then(reload)}
                            >
                              Its headers and the list of its fetches go with it. The pages stay.
                            </Confirm>
                          </div>
                        </Can>
                      )}
                    </div>
                  </section>
                  {fetches.data && fetches.data.count > 1 && (
                    <FetchList
                      {...fetches.data}
                      offset={offset}
                      size={FETCHES_SHOWN}
                      onPage={setOffset}
                    />
                  )}
                </div>
              </div>
            ) : (
              <section class="card">
                <Empty icon={api.GLOBE} title="No source yet" actions={give}>
                  With a source, the studio fetches this set's pages itself: from a list and its
                  next pages, from a sitemap, or from addresses that you paste.
                </Empty>
              </section>
            )}
            {editing && (
              <SourceDialog sourcing={data} onSaved={reload} onClose={() => setEditing(false)} />
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}

function ToLabel() {
  const { pageSet } = usePageSet();
  const label = (
    <a class="button primary" href={tabAddress(pageSet, "label")}>
      Label the pages
    </a>
  );
  return (
    <Can ability="edit">
      <Banner tone="good" action={label}>
        <strong>The template is learnt.</strong> Name the values that you want, then publish.
      </Banner>
    </Can>
  );
}

function ToPublish({ names }: { names: string[] }) {
  const toVersions = (
    <a class="button" href={tabAddress(usePageSet().pageSet, "versions")}>
      Go to versions
    </a>
  );
  return (
    <Banner tone="warn" action={toVersions}>
      The published version lacks {names.join(", ")}. Rows are joined once a new one is published.
    </Banner>
  );
}

function Summary({ sourcing }: { sourcing: api.Sourcing }) {
  const { pageSet } = usePageSet();
  const { source, followed_from, standard_delay } = sourcing;
  const way = wayOf(sourcing);
  const more = (source?.addresses.length ?? 0) - ADDRESSES_SHOWN;
  return (
    <dl class="source-facts">
      {followed_from.map((follow) => (
        <div key={follow.id}>
          <dt>Links</dt>
          <dd>
            <FieldTag name={follow.field} /> in{" "}
            <a href={tabAddress({ ...pageSet, id: follow.page_set }, "source")}>
              {follow.page_set_name}
            </a>
          </dd>
        </div>
      ))}
      {source && way && (
        <>
          <div>
            <dt>Addresses</dt>
            <dd>
              {source.addresses.slice(0, ADDRESSES_SHOWN).map((address) => (
                <p key={address}>{address}</p>
              ))}
              {more > 0 && <p class="muted">and {number(more)} more</p>}
            </dd>
          </div>
          <div>
            <dt>Pages</dt>
            <dd>{PAGES[way]}</dd>
          </div>
          <div>
            <dt>Limit</dt>
            <dd>{count(source.max_pages, "page")} a fetch</dd>
          </div>
          <div>
            <dt>Delay</dt>
            <dd>{Math.max(source.delay, standard_delay)} s, or more if robots.txt asks</dd>
          </div>
          {source.header_names.length > 0 && (
            <div>
              <dt>Headers</dt>
              <dd>{source.header_names.join(", ")}</dd>
            </div>
          )}
        </>
      )}
    </dl>
  );
}
