/** What became of an upload's files. */
import { Banner } from "../../kit/Banner";
import { count } from "../../kit/format";
import { tabAddress } from "../../shell/routing";
import type { Upload, UploadReport } from "./api";
import { NoteList } from "./NoteList";

const SETS_NAMED = 3;

export function Outcome({ upload, onDismiss }: { upload: Upload; onDismiss: () => void }) {
  if (upload.state === "cancelled") {
    return <Banner onDismiss={onDismiss}>The upload was cancelled. No page was added.</Banner>;
  }
  if (upload.state === "failed") {
    return (
      <Banner tone="danger" onDismiss={onDismiss}>
        <strong>The upload failed, and no page was added.</strong> {upload.error}
      </Banner>
    );
  }
  const { added, updated, assets, failed, piles, placed, project } = upload;
  return (
    <Banner tone={failed.count || !(added || updated) ? "warn" : "good"} onDismiss={onDismiss}>
      <strong>
        {(added > 0 || !updated) && `Added ${count(added, "page")}.`}
        {updated > 0 && ` ${count(updated, "page has", "pages have")} a new capture.`}
      </strong>
      {assets > 0 &&
        ` Kept ${count(assets, "style or image", "styles and images")} for the preview.`}
      {piles.length > 0 &&
        placed.length > SETS_NAMED &&
        ` They went to ${placed.length} page sets.`}
      {piles.length > 0 && placed.length <= SETS_NAMED && (
        <ul>
          {placed.map(({ page_set: id, name, added, updated = 0 }) => (
            <li key={id}>
              {count(added + updated, "page")} to{" "}
              <a href={tabAddress({ id, project }, "pages")}>{name}</a>
            </li>
          ))}
        </ul>
      )}
      <FileNotes report={upload} showSkipped={!(added || updated)} />
    </Banner>
  );
}

export function FileNotes({
  report,
  showSkipped,
}: {
  report: UploadReport;
  showSkipped?: boolean;
}) {
  return (
    <>
      <Notes notes={report.failed} fate="could not be read" open />
      <Notes notes={report.duplicates} fate="already in the set" />
      <Notes notes={report.namesakes} fate="added beside a page of the same name" />
      <Notes notes={report.outdated} fate="kept as an earlier capture, by the crawl's dates" open />
      <Notes notes={report.shells} fate="with scripts and no content" />
      <Notes notes={report.skipped} fate="skipped" open={showSkipped} />
    </>
  );
}

function Notes({ fate, ...list }: { fate: string; notes: UploadReport["failed"]; open?: boolean }) {
  return <NoteList title={`${count(list.notes.count, "file")} ${fate}`} {...list} />;
}
