import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { Empty } from "../../kit/Empty";
import { FileButton } from "../../kit/FileButton";
import { Icon } from "../../kit/Icon";
import { Loaded } from "../../kit/Loaded";
import { Can, useCan } from "../../shell/access";
import { navigate, tabAddress, useAddress } from "../../shell/routing";
import { usePageSet, useProject } from "../../shell/scopes";
import { getStanding, listVersions, type Standing, type Version } from "./api";
import { Compare, compareAddress } from "./Compare";
import { ImportDialog, PublishDialog } from "./Publish";
import { VersionTable } from "./VersionTable";

export function VersionsScreen() {
  const { reloadProject } = useProject();
  const { pageSet, jobStamp, reloadPageSet } = usePageSet();
  const asked = useAddress().searchParams;
  const history = useResource(async () => {
    const [versions, draft] = await Promise.all([
      listVersions(pageSet.id),
      getStanding(pageSet.id),
    ]);
    return { versions, draft };
  }, [jobStamp]);

  async function onPublished() {
    await Promise.all([history.reload(), reloadProject(), reloadPageSet()]);
  }

  return (
    <Loaded resource={history}>
      {({ versions, draft }) =>
        asked.has("old") && versions.length ? (
          <Compare versions={versions} hasDraft={isLabelled(draft)} />
        ) : (
          <History versions={versions} draft={draft} onPublished={onPublished} />
        )
      }
    </Loaded>
  );
}

const isLabelled = ({ state }: Standing) => state === "published" || state === "unpublished";

interface Props {
  versions: Version[];
  draft: Standing;
  onPublished: () => Promise<void>;
}

function History({ versions, draft, onPublished }: Props) {
  const { pageSet } = usePageSet();
  const canEdit = useCan("edit");
  const asked = useAddress().searchParams;
  const [file, setFile] = useState<File>();
  const here = tabAddress(pageSet, "versions");
  const [current] = versions;

  const actions = (
    <Can ability="edit">
      <FileButton accept=".json,application/json" onFiles={([chosen]) => setFile(chosen)}>
        <Icon name="upload" />
        Import an extractor file
      </FileButton>
      {isLabelled(draft) ? (
        <button
          type="button"
          class={draft.state === "unpublished" ? "button primary" : "button"}
          onClick={() => navigate(`${here}?publish`, { replace: true })}
        >
          Publish the draft
        </button>
      ) : (
        <a class="button primary" href={tabAddress(pageSet, pageSet.has_draft ? "label" : "pages")}>
          {pageSet.has_draft ? "Label the draft" : "Learn a template"}
        </a>
      )}
    </Can>
  );

  return (
    <div class="sheet">
      {current && <DraftNotice current={current} draft={draft} />}
      <section class="card">
        <div class="bar">
          <h2>Versions</h2>
          <span class="push" />
          {current && actions}
        </div>
        {current ? (
          <VersionTable versions={versions} onPublished={onPublished} />
        ) : (
          <Empty icon="tag" title="No version yet" actions={canEdit && actions}>
            Publishing freezes the labelled draft as a numbered version. Runs use a version, so
            their results stay the same while you go on editing.
          </Empty>
        )}
      </section>
      {canEdit && asked.has("publish") && isLabelled(draft) && (
        <PublishDialog
          current={current}
          draft={draft}
          run={Number(asked.get("run")) || undefined}
          batch={asked.get("baseline") ?? ""}
          onPublished={onPublished}
          onClose={() => {
            // A link in the dialog closes it by leading elsewhere.
            if (location.search.includes("publish")) navigate(here, { replace: true });
          }}
        />
      )}
      {file && (
        <ImportDialog file={file} onPublished={onPublished} onClose={() => setFile(undefined)} />
      )}
    </div>
  );
}

function DraftNotice({ current, draft }: { current: Version; draft: Standing }) {
  const { pageSet } = usePageSet();
  if (draft.state === "published") {
    const runs = (
      <a class="button" href={tabAddress(pageSet, "runs")}>
        Go to runs
      </a>
    );
    return (
      <Banner tone="good" action={runs}>
        The draft is the same as version {current.number}.
      </Banner>
    );
  }
  if (draft.state !== "unpublished") return null;
  const changes = (
    <a class="button" href={compareAddress(pageSet, current.number)}>
      See the changes
    </a>
  );
  return (
    <Banner action={changes}>
      The draft differs from version {current.number}. Runs will not use it until it is published.
    </Banner>
  );
}
