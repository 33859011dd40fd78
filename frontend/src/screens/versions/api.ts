import { all, asking, at, data, http, sendForm, type Window } from "../../api/client";
import type { Job, Schemas } from "../../api/types";

export type Version = Schemas["Version"];
export type Scores = Schemas["VersionScores"];
export type Comparison = Schemas["VersionComparison"];
export type PageChanges = Schemas["PageChanges"];
export type Standing = Schemas["DraftStanding"];

/** Versions by their numbers. Without `new`, that side is the draft. */
export interface Sides {
  old: number;
  new?: number;
}

export const listVersions = (pageSet: number) =>
  all((window) => data(http.GET("/api/v1/page-sets/{id}/versions/", asking(pageSet, window))));
export const getStanding = (pageSet: number) =>
  data(http.GET("/api/v1/page-sets/{id}/versions/draft/", at(pageSet)));
export const listBatches = (pageSet: number) =>
  all((window) => data(http.GET("/api/v1/page-sets/{id}/batches/", asking(pageSet, window))));

/** With `background`, the answer is a job and never the version. */
export const inBackground = (answer: Promise<Version | Job>) => answer as Promise<Job>;

export const publish = (
  pageSet: number,
  options: Omit<Schemas["PublishDraftRequest"], "background">,
) => {
  const body = { ...options, background: true };
  return inBackground(
    data(http.POST("/api/v1/page-sets/{id}/versions/", { ...at(pageSet), body })),
  );
};
export const rollBack = (version: number, keep_draft: boolean) => {
  const body = { keep_draft, background: true };
  return inBackground(
    data(http.POST("/api/v1/versions/{id}/roll-back/", { ...at(version), body })),
  );
};

export function importVersion(pageSet: number, file: File, note: string, acceptWorse: boolean) {
  const form = new FormData();
  form.append("file", file);
  form.append("note", note);
  form.append("accept_worse", String(acceptWorse));
  form.append("background", "true");
  return sendForm<Job>(`/api/v1/page-sets/${pageSet}/versions/import/`, form);
}

export const fileAddress = (version: number) => `/api/v1/versions/${version}/extractor.json`;

export const compare = (pageSet: number, sides: Sides) =>
  data(http.GET("/api/v1/page-sets/{id}/versions/comparison/job/", asking(pageSet, sides)));
export const listChanges = (pageSet: number, query: Sides & Window) =>
  data(http.GET("/api/v1/page-sets/{id}/versions/changes/", asking(pageSet, query)));
