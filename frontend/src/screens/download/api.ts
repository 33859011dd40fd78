import { asking, at, data, fetched, http } from "../../api/client";
import type { paths } from "../../api/schema.gen";

export const getProjectTable = (project: number, latest_only: boolean) =>
  data(http.GET("/api/v1/projects/{id}/table/", asking(project, { latest_only })));

export const checkDraft = (pageSet: number) =>
  data(http.GET("/api/v1/page-sets/{id}/table/", at(pageSet)));

type ExportQuery = paths["/api/v1/page-sets/{id}/export/"]["get"]["parameters"]["query"];
export type Form = NonNullable<NonNullable<ExportQuery>["form"]>;
/** A page set's draft, or one of its versions. */
export type Exported = { pageSet: number } | { version: number };

export const getExport = (of: Exported, form: Form) =>
  "version" in of
    ? data(http.GET("/api/v1/versions/{id}/export/", asking(of.version, { form })))
    : data(http.GET("/api/v1/page-sets/{id}/export/", asking(of.pageSet, { form })));
export type ExportResult = NonNullable<Awaited<ReturnType<typeof getExport>>["result"]>;

export function exportAddress(of: Exported, form: Form): string {
  const owner = "version" in of ? `versions/${of.version}` : `page-sets/${of.pageSet}`;
  return `/api/v1/${owner}/export/file/?form=${form}`;
}

/** Hands an address to the browser, which streams it to disk. */
export function save(address: string, name = ""): void {
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
}

/** For a file that the server may refuse: the browser's own download would not say why. */
export async function fetchAndSave(address: string): Promise<void> {
  const response = await fetched(address);
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const [, name = ""] = /filename(?:="|\*=utf-8'')([^"]+)/.exec(disposition) ?? [];
  const copy = URL.createObjectURL(await response.blob());
  save(copy, decodeURIComponent(name));
  URL.revokeObjectURL(copy);
}
