import { all, asking, at, data, http } from "../../api/client";
import type { Schemas } from "../../api/types";

export type Grid = Schemas["SiteGrid"];
export type Site = Schemas["Site"];
export type Cell = Schemas["SiteCell"];
export type Sample = Schemas["Sample"];
export type Action = Site["actions"][number];

export const renameProject = (id: number, name: string) =>
  data(http.PATCH("/api/v1/projects/{id}/", { ...at(id), body: { name } }));
export const removeProject = (id: number) => data(http.DELETE("/api/v1/projects/{id}/", at(id)));
export const archiveAddress = (id: number) => `/api/v1/projects/${id}/archive.zip`;

export const renameField = (id: number, name: string) =>
  data(http.PATCH("/api/v1/fields/{id}/", { ...at(id), body: { name } }));
export const removeField = (id: number) => data(http.DELETE("/api/v1/fields/{id}/", at(id)));

export const createPageSet = (project: number, name: string) =>
  data(http.POST("/api/v1/projects/{id}/page-sets/", { ...at(project), body: { name } }));
export const renamePageSet = (id: number, name: string) =>
  data(http.PATCH("/api/v1/page-sets/{id}/", { ...at(id), body: { name } }));
export const removePageSet = (id: number) => data(http.DELETE("/api/v1/page-sets/{id}/", at(id)));

export const listWaiting = (project: number) =>
  all((window) => data(http.GET("/api/v1/projects/{id}/waiting/", asking(project, window))));

export const lossesOf = (kind: "projects" | "page-sets" | "fields", id: number) =>
  data(http.GET(`/api/v1/${kind}/{id}/deletion/`, at(id)));

export const getGrid = (project: number) =>
  data(http.GET("/api/v1/projects/{id}/sites/", at(project)));

/** A draft that has changed since it was shown is skipped. */
export function act(project: number, action: Action, sites: Site[]) {
  const seen = sites.flatMap(({ page_set, revision }) => (revision ? [[page_set, revision]] : []));
  const body = { page_sets: sites.map((s) => s.page_set), revisions: Object.fromEntries(seen) };
  return data(http.POST(`/api/v1/projects/{id}/sites/${action}/`, { ...at(project), body }));
}

export const acceptProposals = (pageSet: number, body: Schemas["AcceptRequest"]) =>
  data(http.POST("/api/v1/page-sets/{id}/draft/accept/", { ...at(pageSet), body }));
export const setRunsOnUpload = (pageSet: number, runs_on_upload: boolean) =>
  data(http.PUT("/api/v1/page-sets/{id}/site/", { ...at(pageSet), body: { runs_on_upload } }));
export const getSite = (pageSet: number) =>
  data(http.GET("/api/v1/page-sets/{id}/site/", at(pageSet)));
export const learnSets = (project: number, page_sets: number[]) =>
  data(http.POST("/api/v1/projects/{id}/sites/learn/", { ...at(project), body: { page_sets } }));

export const movePages = (pageSet: number, body: Schemas["PageMoveRequest"]) =>
  data(http.POST("/api/v1/page-sets/{id}/pages/move/", { ...at(pageSet), body }));
export const splitSet = (pageSet: number, body: Schemas["SplitRequest"]) =>
  data(http.POST("/api/v1/page-sets/{id}/split/", { ...at(pageSet), body }));

export type KindChoice = Schemas["KindChoiceRequest"];
export const listKinds = () =>
  all((query) => data(http.GET("/api/v1/kinds/", { params: { query } })));
export const setKind = (project: number, body: KindChoice) =>
  data(http.PUT("/api/v1/projects/{id}/kind/", { ...at(project), body }));
export const removeKind = (project: number) =>
  data(http.DELETE("/api/v1/projects/{id}/kind/", at(project)));
