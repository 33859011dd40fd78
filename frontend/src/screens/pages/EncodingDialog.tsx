import { useState } from "preact/hooks";
import * as api from "../../api/endpoints";
import type { Page } from "../../api/types";
import { Dialog } from "../../kit/Dialog";
import { count } from "../../kit/format";
import { notify } from "../../kit/toasts";
import { type PageChoice, setEncoding } from "./api";

const ENCODINGS: Record<string, string[]> = {
  Unicode: ["utf-8", "utf-16le", "utf-16be"],
  Western: ["windows-1252", "iso-8859-15", "macintosh"],
  "Central European": ["windows-1250", "iso-8859-2"],
  Cyrillic: ["windows-1251", "koi8-r", "koi8-u", "iso-8859-5"],
  Greek: ["windows-1253", "iso-8859-7"],
  Turkish: ["windows-1254"],
  Baltic: ["windows-1257"],
  Hebrew: ["windows-1255"],
  Arabic: ["windows-1256"],
  Thai: ["windows-874"],
  Vietnamese: ["windows-1258"],
  Chinese: ["gb18030", "big5"],
  Japanese: ["shift_jis", "euc-jp", "iso-2022-jp"],
  Korean: ["euc-kr"],
};

interface Props {
  choice: PageChoice;
  total: number;
  /** The one of the chosen pages that is shown. */
  example: Page;
  onChanged: () => Promise<unknown>;
  onClose: () => void;
}

export function EncodingDialog({ choice, total, example, onChanged, onClose }: Props) {
  const known = Object.values(ENCODINGS).flat();
  const [encoding, choose] = useState(example.encoding);

  async function apply() {
    const changed = await setEncoding(example.page_set, { ...choice, encoding });
    await onChanged();
    notify(`Changed the encoding of ${count(changed.count, "page")}.`);
  }

  return (
    <Dialog
      title={`Encoding of ${count(total, "page")}`}
      action="Use this encoding"
      onSubmit={apply}
      onClose={onClose}
    >
      <p class="muted">
        If “café” reads as “cafÃ©” or “caf�”, try encodings until {example.name} looks right. The
        files stay as they are. Learn again afterwards.
      </p>
      <select
        aria-label="Encoding"
        value={encoding}
        onChange={(event) => choose(event.currentTarget.value)}
      >
        <option value="">What each page declares</option>
        {example.encoding && !known.includes(example.encoding) && (
          <option>{example.encoding}</option>
        )}
        {Object.entries(ENCODINGS).map(([script, names]) => (
          <optgroup key={script} label={script}>
            {names.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </optgroup>
        ))}
      </select>
      <iframe
        key={encoding}
        class="encoding-preview"
        title={`Preview of ${example.name}`}
        sandbox="allow-same-origin"
        src={`${api.pages.previewUrl(example.id)}?${new URLSearchParams({ encoding })}`}
      />
    </Dialog>
  );
}
