/** The question of an upload whose files have the names of the set's pages, and other content. */
import { count } from "../../kit/format";
import { useAction } from "../../kit/useAction";
import { type Upload, uploads } from "./api";

interface Props {
  upload: Upload;
  question: NonNullable<Upload["question"]>;
  onAnswered: (upload: Upload) => void;
  onCancel: () => void;
}

export function Namesakes({ upload, question, onAnswered, onCancel }: Props) {
  const [answer, busy] = useAction((same: boolean) =>
    uploads.answer(upload.id, same).then(onAnswered),
  );
  const choice = (same: boolean, caption: string, meaning: string) => (
    <div class="row">
      <button type="button" class="button" disabled={busy} onClick={() => answer(same)}>
        {caption}
      </button>
      <span class="muted">{meaning}</span>
    </div>
  );
  return (
    <section class="card namesakes" aria-label="Are these the same pages?">
      <div class="bar">
        <h2 class="fill">Are these the same pages?</h2>
        <button type="button" class="button quiet" onClick={onCancel}>
          Cancel the upload
        </button>
      </div>
      <p class="padded">
        {count(question.count, "file has the name of a page", "files have the names of pages")} that
        came before, but other content, and no address to tell by.
      </p>
      <table class="table">
        <thead>
          <tr>
            <th>Name</th>
            <th>Title before</th>
            <th>Title in this upload</th>
          </tr>
        </thead>
        <tbody>
          {question.examples.map((each) => (
            <tr key={each.arrival}>
              <th scope="row" class="clip" title={each.name}>
                {each.name}
              </th>
              <td class="clip">{each.page_title || <span class="muted">None</span>}</td>
              <td class="clip">{each.title || <span class="muted">None</span>}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <div class="padded stack">
        {choice(true, "The same pages", "Tables show the new captures. The earlier ones are kept.")}
        {choice(false, "Other pages", "They are added beside their namesakes, with a number.")}
      </div>
    </section>
  );
}
