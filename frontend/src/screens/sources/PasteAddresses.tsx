/** Beginning with nothing but an address: a new project, or more sites in this one. */
import { useState } from "preact/hooks";
import { Dialog } from "../../kit/Dialog";
import { Icon } from "../../kit/Icon";
import { navigate, projectAddress, tabAddress } from "../../shell/routing";
import { useProject } from "../../shell/scopes";
import { addressesIn, addSites, beginProject, type Fetch, GLOBE } from "./api";

interface Props {
  onSubmit: (addresses: string[]) => Promise<{ fetches: Fetch[] }>;
}

export const NewProject = () => <PasteAddresses onSubmit={beginProject} />;

export function AddSites() {
  const { project } = useProject();
  return (
    <div class="card padded row">
      <div>
        <h2>Or fetch them</h2>
        <p class="muted">Give the first page of a list, or a sitemap. Each site gets a page set.</p>
      </div>
      <span class="push" />
      <PasteAddresses onSubmit={(addresses) => addSites(project.id, addresses)} />
    </div>
  );
}

function PasteAddresses({ onSubmit }: Props) {
  const [text, setText] = useState<string>();

  async function submit() {
    const [first, ...others] = (await onSubmit(addressesIn(text ?? ""))).fetches;
    if (!first) return;
    const pageSet = { id: first.page_set, project: first.project };
    navigate(others.length ? projectAddress(first.project) : tabAddress(pageSet, "source"));
  }

  return (
    <>
      <button type="button" class="button" onClick={() => setText("")}>
        <Icon name={GLOBE} />
        Paste an address
      </button>
      {text !== undefined && (
        <Dialog
          title="Fetch pages from a site"
          action="Fetch"
          onSubmit={submit}
          onClose={() => setText(undefined)}
        >
          <AddressBox text={text} onChange={setText} />
          <p class="hint">
            The first page of a list is enough: the studio goes on to its next pages, and learns
            their template. Or give a sitemap, or many addresses, a line each.
          </p>
        </Dialog>
      )}
    </>
  );
}

export function AddressBox({ text, onChange }: { text: string; onChange: (text: string) => void }) {
  return (
    <label class="control">
      <span class="control-name">Addresses</span>
      <textarea
        class="lines"
        required
        rows={3}
        spellcheck={false}
        placeholder="https://shop.example/books/"
        value={text}
        onInput={(event) => onChange(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || text.includes("\n")) return;
          event.preventDefault();
          event.currentTarget.form?.requestSubmit();
        }}
        title="Shift+Enter starts another line"
      />
    </label>
  );
}
