/** An extractor as a script, selectors or a regular expression, with where that differs from it. */
import { useRef, useState } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { Banner } from "../../kit/Banner";
import { copyFrom } from "../../kit/copy";
import { Dialog } from "../../kit/Dialog";
import { count } from "../../kit/format";
import { Loaded } from "../../kit/Loaded";
import { Segments } from "../../kit/Segments";
import { useAction } from "../../kit/useAction";
import { JobProgress } from "../../shell/JobBanner";
import { tabAddress } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { useJob } from "../versions/following";
import {
  type Exported,
  type ExportResult,
  exportAddress,
  type Form,
  fetchAndSave,
  getExport,
} from "./api";

const FORMS: Record<Form, [title: string, hint: string]> = {
  python: ["Python script", "Needs only beautifulsoup4 and regex"],
  selectors: ["Selectors", "CSS and XPath, for Scrapy or a browser"],
  regex: ["Regular expression", "For the regex module, on the raw page"],
};
const TITLES = Object.fromEntries(Object.entries(FORMS).map(([form, [title]]) => [form, title]));

/** The items of a menu. */
export function ExportChoices({ onChoose }: { onChoose: (form: Form) => void }) {
  return (
    <>
      {Object.entries(FORMS).map(([form, [title, hint]]) => (
        <button key={form} type="button" onClick={() => onChoose(form as Form)}>
          {title}…<span class="hint">{hint}</span>
        </button>
      ))}
    </>
  );
}

interface Props {
  form: Form;
  of: Exported;
  title?: string;
  onClose: () => void;
}

export function ExportDialog({ of, title = "Export the draft", onClose, ...first }: Props) {
  const [form, setForm] = useState(first.form);
  const [results, setResults] = useState<Partial<Record<Form, ExportResult>>>({});
  const result = results[form];

  return (
    <Dialog
      title={title}
      action={result?.differing_count ? "Download anyway" : "Download"}
      disabled={!result}
      onSubmit={() => fetchAndSave(exportAddress(of, form))}
      onClose={onClose}
    >
      <div class="export stack">
        <div class="row wrap">
          <Segments
            label="Form"
            options={TITLES as Record<Form, string>}
            value={form}
            onChange={setForm}
          />
          <span class="hint">{FORMS[form][1]}</span>
        </div>
        <Checking
          key={form}
          {...{ of, form, onClose }}
          onChecked={(found) => setResults((known) => ({ ...known, [form]: found }))}
        />
      </div>
    </Dialog>
  );
}

function Checking({ of, form, onChecked, onClose }: Props & { onChecked(r: ExportResult): void }) {
  const [job, follow] = useJob();
  const checked = useResource(async () => {
    // Whoever changes the draft meanwhile makes the result out of date, and a new job starts.
    for (;;) {
      const { job: started, result } = await getExport(of, form);
      if (result) {
        onChecked(result);
        return result;
      }
      await follow(started);
    }
  }, []);
  if (job) return <JobProgress job={job} />;
  return <Loaded resource={checked}>{(result) => <Result {...{ result, onClose }} />}</Loaded>;
}

function Result({ result, onClose }: { result: ExportResult; onClose: () => void }) {
  const { pageSet } = usePageSet();
  const shown = useRef<HTMLElement>(null);
  const [copy] = useAction(() =>
    copyFrom(result.text, () => shown.current && getSelection()?.selectAllChildren(shown.current)),
  );
  const unlisted = result.differing_count - result.differences.length;
  const copyButton = (
    <button type="button" class="button" onClick={copy}>
      Copy
    </button>
  );
  return (
    <>
      <Banner tone={result.differing_count ? "warn" : "good"} action={copyButton}>
        <strong>{result.summary}</strong>
        {result.notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
        {result.differing_count > 0 && (
          <ul class="export-differences" aria-label="Pages that differ">
            {result.differences.map(({ page, page_name, reason }) => (
              <li key={page}>
                <a href={tabAddress(pageSet, "label", page)} onClick={onClose}>
                  {page_name}
                </a>
                : {reason}
              </li>
            ))}
            {unlisted > 0 && <li>And {count(unlisted, "more page")}.</li>}
          </ul>
        )}
      </Banner>
      <section ref={shown} class="export-text" aria-label="The export" tabIndex={0}>
        {result.table ? <Table lines={result.table} /> : <pre>{result.text}</pre>}
      </section>
    </>
  );
}

function Table({ lines: [header = [], ...lines] }: { lines: string[][] }) {
  return (
    <table>
      <thead>
        <tr>
          {header.map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {lines.map((cells) => (
          <tr key={cells.join()}>
            {header.map((name, column) => (
              <td key={name} class={`export-${name}`}>
                {cells[column]}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
