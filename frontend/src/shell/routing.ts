import { useEffect, useState } from "preact/hooks";

const MOVED = "studio:navigate";

export function navigate(address: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new Event(MOVED));
}

/** The current address. The component renders again when it changes. */
export function useAddress(): URL {
  const [, setHref] = useState(location.href);
  useEffect(() => {
    const update = () => setHref(location.href);
    update();
    addEventListener("popstate", update);
    addEventListener(MOVED, update);
    return () => {
      removeEventListener("popstate", update);
      removeEventListener(MOVED, update);
    };
  }, []);
  return new URL(location.href);
}

/** State that lives in the address, so that it can be linked to and survives a reload. */
export function useParameter(name: string): [string | null, (value: string) => void] {
  const address = useAddress();
  function set(value: string) {
    const next = new URL(location.href);
    next.searchParams.set(name, value);
    navigate(next.href, { replace: true });
  }
  return [address.searchParams.get(name), set];
}

/** A parameter that is one of the keys of `options`, by default the first. */
export function useChoice<Value extends string>(
  name: string,
  options: Record<Value, string>,
): [Value, (value: Value) => void] {
  const [given, set] = useParameter(name);
  const values = Object.keys(options) as [Value, ...Value[]];
  return [values.find((value) => value === given) ?? values[0], set];
}

/** Follows a plain click on a link into the workspace without loading the document again. */
export function followLink(event: MouseEvent, hasScreen: (pathname: string) => boolean): void {
  const link = (event.target as Element).closest("a");
  const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!link || modified || event.defaultPrevented || link.origin !== location.origin) return;
  if (!hasScreen(link.pathname)) return;
  event.preventDefault();
  navigate(link.href);
}

export function projectAddress(project: number, tab = ""): string {
  return `/projects/${project}/${tab && `${tab}/`}`;
}

export function tabAddress(pageSet: { id: number; project: number }, tab: string, page?: number) {
  const address = `${projectAddress(pageSet.project)}sets/${pageSet.id}/${tab}/`;
  return page === undefined ? address : `${address}?page=${page}`;
}
