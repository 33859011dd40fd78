import { asking, at, data, fetched, http } from "../../api/client";

export const getProjectTable = (project: number, latest_only: boolean) =>
  data(http.GET("/api/v1/projects/{id}/table/", asking(project, { latest_only })));

export const checkDraft = (pageSet: number) =>
  data(http.GET("/api/v1/page-sets/{id}/table/", at(pageSet)));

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
