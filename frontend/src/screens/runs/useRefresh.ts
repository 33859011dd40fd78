import { useEffect } from "preact/hooks";
import type { Resource } from "../../api/useResource";

/** A chunk takes about a second, so there is nothing new to see more often. */
const REFRESH_MS = 600;

/** Loads a resource again and again while its data says that work is under way. */
export function useRefresh<Data>(resource: Resource<Data>, isBusy: (data: Data) => boolean): void {
  const { data, reload } = resource;
  useEffect(() => {
    if (data === undefined || !isBusy(data)) return;
    const timer = setTimeout(reload, REFRESH_MS);
    return () => clearTimeout(timer);
  }, [data]);
}
