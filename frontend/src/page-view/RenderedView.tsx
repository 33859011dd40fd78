import { useLayoutEffect, useState } from "preact/hooks";
import { FrameSurface } from "./frame-surface";
import { addHeadValues, setRevealed } from "./reveal";
import type { SourceText } from "./source-text";
import type { Surface } from "./surface";

interface Props {
  url: string;
  source: SourceText;
  revealed: boolean;
  onSurface: (surface: Surface | null) => void;
}

/** Make the page's controls inert, and let the studio hear keys and presses as its own. */
function connect(frame: HTMLIFrameElement, page: Document): void {
  for (const type of ["click", "auxclick", "dragstart", "submit", "beforeinput"]) {
    page.addEventListener(type, (event) => event.preventDefault());
  }
  page.addEventListener("mousedown", (event) => {
    if ((event.target as Element).closest("input, select")) event.preventDefault();
  });
  page.addEventListener("keydown", (event) => {
    if (!frame.dispatchEvent(new KeyboardEvent(event.type, event))) event.preventDefault();
  });
  page.addEventListener("pointerdown", () => {
    frame.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
  });
}

/** Give it `key={url}`: a new frame, unlike a new address, adds nothing to the history. */
export function RenderedView({ url, source, revealed, onSurface }: Props) {
  const [frame, setFrame] = useState<HTMLIFrameElement | "loading" | "failed">("loading");
  const view = typeof frame === "string" ? null : frame.contentWindow;

  function onLoad({ currentTarget }: { currentTarget: HTMLIFrameElement }) {
    const page = currentTarget.contentDocument;
    if (!page?.documentElement.hasAttribute("data-trinity-preview")) return setFrame("failed");
    addHeadValues(page);
    connect(currentTarget, page);
    setFrame(currentTarget);
  }

  useLayoutEffect(() => {
    if (view) setRevealed(view.document, revealed);
  }, [view, revealed]);

  useLayoutEffect(() => {
    if (!view || typeof frame === "string") return;
    const surface = new FrameSurface(frame, view, source);
    onSurface(surface);
    return () => {
      surface.dispose();
      onSurface(null);
    };
  }, [frame, view, source, onSurface]);

  if (frame === "failed") {
    return (
      <p class="page-view-message" role="alert">
        This page could not be shown. Reload to try again, or use the source view.
      </p>
    );
  }
  return (
    <>
      {frame === "loading" && <p class="page-view-message">Drawing the page…</p>}
      <iframe
        class="page-view-frame"
        title="The uploaded page"
        src={url}
        sandbox="allow-same-origin"
        tabIndex={-1}
        aria-busy={frame === "loading"}
        onLoad={onLoad}
      />
    </>
  );
}
