/** The site, the view, its filters and the open record live in the address. */
import { navigate, projectAddress, useAddress } from "../../shell/routing";

type Name =
  "set" | "view" | "search" | "doubted" | "kind" | "field" | "comparison" | "offset" | "row";
type Wanted = Partial<Record<Name, string | number>>;

function withAll(query: URLSearchParams, wanted: Wanted): string {
  for (const [name, value] of Object.entries(wanted)) {
    if (value === "") query.delete(name);
    else query.set(name, String(value));
  }
  return `?${query}`;
}

export const tableAddress = (project: number, wanted: Wanted) =>
  projectAddress(project, "table") + withAll(new URLSearchParams(), wanted);

/** An empty value takes its parameter away. */
export const show = (wanted: Wanted) =>
  navigate(withAll(new URLSearchParams(location.search), wanted), { replace: true });

export const filter = (wanted: Wanted) => show({ offset: "", ...wanted });

export function useAsked(): (name: Name) => string {
  const query = useAddress().searchParams;
  return (name) => query.get(name) ?? "";
}
