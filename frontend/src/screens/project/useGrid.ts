import { useEffect, useRef } from "preact/hooks";
import { useResource } from "../../api/useResource";
import { useProject } from "../../shell/scopes";
import { getGrid, type Site } from "./api";

const WORKING_MS = 600;
/** Others work in the project too, and runs start by themselves. */
const IDLE_MS = 5000;

/** The project's grid, kept up to date. */
export function useGrid() {
  const { project, fields, setFields } = useProject();
  const grid = useResource(() => getGrid(project.id), [fields.map(({ name }) => name).join("\n")]);
  const { data, reload } = grid;

  useEffect(() => {
    if (!data) return;
    if (JSON.stringify(data.project_fields) !== JSON.stringify(fields)) {
      setFields(data.project_fields);
    }
    const pause = data.sites.some((s) => s.is_stale) ? 0 : data.is_working ? WORKING_MS : IDLE_MS;
    const again = () => document.hidden || reload();
    const timer = setTimeout(again, pause);
    document.addEventListener("visibilitychange", again);
    return () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", again);
    };
  }, [data]);
  return grid;
}

/** Worst first, but a corrected value does not move its row away from under the pointer. */
export function useSteadyOrder(sites: Site[]): Site[] {
  const last = useRef({ standing: "", places: new Map<number, number>() });
  const standing = sites.map((site) => `${site.page_set} ${site.state} ${site.pages_read}`);
  if (standing.sort().join() !== last.current.standing) {
    const places = new Map(sites.map((site, place) => [site.page_set, place]));
    last.current = { standing: standing.join(), places };
  }
  const placeOf = (site: Site) => last.current.places.get(site.page_set) ?? 0;
  return sites.toSorted((a, b) => placeOf(a) - placeOf(b));
}
