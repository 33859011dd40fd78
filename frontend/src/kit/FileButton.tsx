import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";

interface Props {
  folder?: boolean;
  multiple?: boolean;
  accept?: string;
  disabled?: boolean;
  onFiles: (files: File[]) => void;
  children: ComponentChildren;
}

export function FileButton({ folder, multiple, accept, disabled, onFiles, children }: Props) {
  const input = useRef<HTMLInputElement>(null);

  function choose() {
    if (!input.current) return;
    input.current.webkitdirectory = Boolean(folder);
    // Choosing the same file again, after correcting it, must count as a change.
    input.current.value = "";
    input.current.click();
  }

  return (
    <>
      <button type="button" class="button" disabled={disabled} onClick={choose}>
        {children}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple={multiple}
        accept={accept}
        onChange={(event) => onFiles([...(event.currentTarget.files ?? [])])}
      />
    </>
  );
}
