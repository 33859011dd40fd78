import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { Dialog } from "../../kit/Dialog";
import { count } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { day } from "../../shell/dates";
import { navigate, tabAddress } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { getStanding, listBatches, type Version } from "../versions/api";
import { runAddress } from "./address";
import { startRun } from "./api";

const ALL_PAGES = 0;

export function NewRun({ versions, onClose }: { versions: Version[]; onClose: () => void }) {
  const { pageSet } = usePageSet();
  const batches = useResource(() => listBatches(pageSet.id), []);
  const draft = useResource(() => getStanding(pageSet.id), []).data;
  const [version, setVersion] = useState(versions[0]?.number);
  const [chosen, setChosen] = useState<number>();
  const batch = chosen ?? batches.data?.[0]?.id ?? ALL_PAGES;

  async function start() {
    if (!batches.data) throw new Error("The batches have not loaded yet. Try again.");
    const run = await startRun(pageSet.id, { version, batch: batch || undefined });
    navigate(runAddress(pageSet.project, run));
  }

  return (
    <Dialog title="New run" action="Run" onSubmit={start} onClose={onClose}>
      <div class="control">
        <label for="run-version">Version</label>
        <select
          id="run-version"
          value={version}
          onChange={(event) => setVersion(Number(event.currentTarget.value))}
        >
          {versions.map(({ number, note }, index) => (
            <option key={number} value={number}>
              Version {number}
              {index === 0 && " (current)"}
              {note && `: ${note}`}
            </option>
          ))}
        </select>
      </div>
      <Loaded resource={batches}>
        {(list) => (
          <div class="control">
            <label for="run-batch">Pages</label>
            <select
              id="run-batch"
              value={batch}
              onChange={(event) => setChosen(Number(event.currentTarget.value))}
            >
              {list.map(({ id, name, page_count, created_at }) => (
                <option key={id} value={id}>
                  {name} ({count(page_count, "page")}, {day(created_at)})
                </option>
              ))}
              <option value={ALL_PAGES}>The whole set ({count(pageSet.page_count, "page")})</option>
            </select>
            <p class="hint">
              Each upload is a batch. <a href={tabAddress(pageSet, "pages")}>Upload a new one</a>.
            </p>
          </div>
        )}
      </Loaded>
      {draft?.state === "unpublished" && (
        <Banner>
          The draft has changes that this run will not use.{" "}
          <a href={tabAddress(pageSet, "versions")}>Publish them</a> first if it should.
        </Banner>
      )}
    </Dialog>
  );
}
