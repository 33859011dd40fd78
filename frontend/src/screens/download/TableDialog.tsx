import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { Dialog } from "../../kit/Dialog";
import { count } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { Segments } from "../../kit/Segments";
import { usePageSet, useProject } from "../../shell/scopes";
import type { Check, Run } from "../runs/api";
import { WarningList } from "../runs/Warnings";
import { checkDraft, fetchAndSave, getProjectTable, save } from "./api";

const FORMATS = { csv: "CSV", xlsx: "Excel", jsonl: "JSON lines" };
const DELIMITERS = { ",": "Comma", ";": "Semicolon", tab: "Tab", "|": "Bar" };
const LISTS = { lines: "A line each", joined: "Joined by “;”", json: "JSON array" };
const DEFAULTS = {
  delimiter: ",",
  lists: "lines",
  raw: false,
  typed: true,
  doubts: false,
  url: true,
  version: true,
};

const PAGES_CHECKED = 200;

type Options = typeof DEFAULTS;

interface Props {
  title: string;
  /** The address of the table, which the format's extension completes. */
  address: string;
  query?: Record<string, boolean | number | undefined>;
  /** Whether there is reason to doubt the records. */
  doubtful: boolean;
  /** Why there is nothing to download, if so. */
  obstacle?: string;
  isDraft?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

export function TableDialog({
  address,
  query,
  doubtful,
  obstacle,
  isDraft,
  children,
  ...rest
}: Props) {
  const [format, setFormat] = useState<keyof typeof FORMATS>("csv");
  const [options, setOptions] = useState({ ...DEFAULTS, url: !isDraft, version: !isDraft });

  async function download() {
    if (obstacle) throw new Error(obstacle);
    const pairs = Object.entries({ ...options, ...query }).map(([key, each]) => [key, `${each}`]);
    // A workbook has limits, which show only as it is made.
    const send = format === "xlsx" ? fetchAndSave : save;
    await send(`${address}.${format}?${new URLSearchParams(pairs)}`);
  }

  const choice = (name: "delimiter" | "lists", label: string, captions: Record<string, string>) => (
    <Option label={label}>
      <Segments
        label={label}
        options={captions}
        value={options[name]}
        onChange={(value) => setOptions({ ...options, [name]: value })}
      />
    </Option>
  );
  const flag = (name: Exclude<keyof Options, "delimiter" | "lists">, label: string) => (
    <label class="row">
      <input
        type="checkbox"
        checked={options[name]}
        onChange={() => setOptions({ ...options, [name]: !options[name] })}
      />
      {label}
    </label>
  );

  return (
    <Dialog {...rest} action={doubtful ? "Download anyway" : "Download"} onSubmit={download}>
      {children}
      <Option label="Format">
        <Segments label="Format" options={FORMATS} value={format} onChange={setFormat} />
      </Option>
      {format === "csv" && choice("delimiter", "Delimiter", DELIMITERS)}
      {format !== "jsonl" && choice("lists", "Several values", LISTS)}
      <div class="control">
        {format !== "jsonl" && flag("doubts", "Add a column that names each row's doubted fields")}
        {flag("url", "Add each page's URL")}
        {!isDraft && flag("version", "Add the version's number")}
        {format !== "jsonl" && flag("typed", "Convert numbers, prices, dates and links")}
        {format === "csv" && flag("raw", "Raw, for programs: a spreadsheet may run it as formulas")}
      </div>
    </Dialog>
  );
}

function Option({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="row wrap">
      <span class="table-option">{label}</span>
      {children}
    </div>
  );
}

export function Warnings({ title, warnings }: { title: string; warnings: string[] }) {
  if (!warnings.length) return null;
  return (
    <Banner tone="warn">
      <strong>{title}</strong>
      <div class="many-warnings" tabIndex={0}>
        <WarningList warnings={warnings} />
      </div>
    </Banner>
  );
}

export const isDoubtful = (check?: Check | null) =>
  check?.verdict === "drifted" || check?.verdict === "attention";

function Checked({ subject, check }: { subject: string; check: Check }) {
  const titles = {
    drifted: `${subject} has drifted, so records may be wrong.`,
    attention: "Some records may be wrong or missing.",
    unjudged: "These records were not fully checked.",
    healthy: "",
  };
  const doubts = Object.entries(check.doubts).map(
    ([name, n]) => `${count(n, "doubt")} about ${name}.`,
  );
  return <Warnings title={titles[check.verdict]} warnings={[...check.warnings, ...doubts]} />;
}

/** `known` is the check, if it has just been made. */
export function DraftDownload({ known, onClose }: { known?: Check; onClose: () => void }) {
  const { pageSet } = usePageSet();
  const check = useResource(async () => known ?? checkDraft(pageSet.id), []);
  return (
    <TableDialog
      title="Download the draft's records"
      address={`/api/v1/page-sets/${pageSet.id}/records`}
      isDraft
      doubtful={isDoubtful(check.data)}
      obstacle={check.data ? undefined : "The pages have not been checked yet. Try again."}
      onClose={onClose}
    >
      <p class="muted">
        The draft on {count(pageSet.page_count, "page")}, with each page's status.
        {pageSet.page_count > PAGES_CHECKED && ` The check is on ${PAGES_CHECKED} of them.`}
      </p>
      <Loaded resource={check}>{(found) => <Checked subject="The site" check={found} />}</Loaded>
    </TableDialog>
  );
}

export function RunDownload({ run, onClose }: { run: Run; onClose: () => void }) {
  return (
    <TableDialog
      title={`Download run ${run.number}`}
      address={`/api/v1/runs/${run.id}/records`}
      doubtful={isDoubtful(run.check)}
      onClose={onClose}
    >
      <p class="muted">
        {count(run.record_count, "record")} from {count(run.page_count, "page")}, each with its page
        and status.
      </p>
      {run.check && <Checked subject="This run" check={run.check} />}
    </TableDialog>
  );
}

const EXTENTS = { all: "All", latest: "Each set's latest run", kept: "Keyed and joined" };

export function ProjectDownload({ onClose }: { onClose: () => void }) {
  const { project } = useProject();
  const [extent, setExtent] = useState<keyof typeof EXTENTS>("all");
  const [latest_only, isKept] = [extent === "latest", extent === "kept"];
  const table = useResource(() => getProjectTable(project.id, latest_only), [extent]);
  let obstacle: string | undefined;
  if (!table.data) obstacle = "The runs have not been checked for drift yet. Try again.";
  else if (!table.data.run_count) obstacle = "There is nothing to download until a run has ended.";
  return (
    <TableDialog
      title="Download the project's table"
      address={`/api/v1/projects/${project.id}/${isKept ? "rows" : "records"}`}
      query={{ latest_only }}
      isDraft={isKept}
      doubtful={Boolean(table.data?.warnings.length)}
      obstacle={obstacle}
      onClose={onClose}
    >
      <Loaded resource={table}>
        {({ run_count, warnings }) => (
          <>
            <p class="muted">
              {isKept
                ? "Each site's table as the Table tab has it: a row for each record, with its details and its key. Runs that are held back are left out."
                : run_count
                  ? `The records of ${count(run_count, "run")} under the project's fields, with the site in the column _page_set. A page that was run twice appears once, as last read.`
                  : "The table is made of runs. Publish a version of a page set, and run it."}
            </p>
            <Warnings title="The table may be wrong or incomplete." warnings={warnings} />
          </>
        )}
      </Loaded>
      <Option label="Pages">
        <Segments label="Pages" options={EXTENTS} value={extent} onChange={setExtent} />
      </Option>
    </TableDialog>
  );
}
