import { useState } from "preact/hooks";
import { at, data, http } from "../api/client";
import { useResource } from "../api/useResource";
import { Dialog } from "../kit/Dialog";
import { count } from "../kit/format";
import { Loaded } from "../kit/Loaded";
import { tabAddress } from "./routing";
import { usePageSet } from "./scopes";

/** Says how many pages the template was learnt from and, on a click, which and why. */
export function LearntFrom(props: { count?: number }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="link" onClick={() => setOpen(true)}>
        {props.count
          ? `Learnt from ${count(props.count, "page")}`
          : "Which pages were learnt from, and why?"}
      </button>
      {open && <LearningPages onClose={() => setOpen(false)} />}
    </>
  );
}

function LearningPages({ onClose }: { onClose: () => void }) {
  const { pageSet } = usePageSet();
  const learnt = useResource(
    () => data(http.GET("/api/v1/page-sets/{id}/learning-pages/", at(pageSet.id))),
    [],
  );
  return (
    <Dialog title="The pages that were learnt from" action="Close" onClose={onClose}>
      <Loaded resource={learnt}>
        {({ count: total, reason, pages }) => (
          <>
            <p>
              The template is what {count(total, "page")} share. {reason}
              {pages.length < total && ` The set no longer has ${total - pages.length} of them.`}
            </p>
            <div class="page-choices">
              {pages.map(({ id, name }) => (
                <a key={id} class="clip" href={tabAddress(pageSet, "label", id)} onClick={onClose}>
                  {name}
                </a>
              ))}
            </div>
            <p class="hint">To choose others, tick them under Pages and learn again.</p>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
