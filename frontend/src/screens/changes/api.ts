import { all, asking, at, data, http, type Window } from "../../api/client";
import type { Schemas } from "../../api/types";

export type Change = Schemas["TableChange"];
export type Comparison = Schemas["TableComparison"];
export type Fit = Schemas["KeyFit"];
export type Offer = Schemas["JoinCandidate"];
export type Row = Schemas["TableRow"];
export type SiteTable = Schemas["SiteTable"];
export type Value = Schemas["RowValue"];

export const getKey = (project: number) =>
  data(http.GET("/api/v1/projects/{id}/key/", at(project)));
export const setKey = (project: number, fields: string[]) =>
  data(http.PUT("/api/v1/projects/{id}/key/", { ...at(project), body: { fields } }));
export const suggestKey = (project: number) =>
  data(http.GET("/api/v1/projects/{id}/key/suggestion/", at(project)));

export const listTables = (project: number) =>
  all((window) => data(http.GET("/api/v1/projects/{id}/tables/", asking(project, window))));
export const getTable = (pageSet: number) =>
  data(http.GET("/api/v1/page-sets/{id}/site-table/", at(pageSet)));
export const compareAgain = (pageSet: number, give_up: string[] = []) =>
  data(http.POST("/api/v1/page-sets/{id}/site-table/", { ...at(pageSet), body: { give_up } }));

export const listOffers = (pageSet: number) =>
  all((window) => data(http.GET("/api/v1/page-sets/{id}/joins/", asking(pageSet, window))));
export const join = (pageSet: number, { field, target }: Offer) =>
  data(http.POST("/api/v1/page-sets/{id}/joins/", { ...at(pageSet), body: { field, target } }));
export const unjoin = (target: number) =>
  data(http.DELETE("/api/v1/page-sets/{id}/join/", at(target)));

export const listRows = (pageSet: number, query: Window & { search: string; has_doubt: boolean }) =>
  data(http.GET("/api/v1/page-sets/{id}/rows/", asking(pageSet, query)));

type ChangeFilter = Window &
  Partial<{ search: string; kind: Change["kind"]; field: string; row: number; comparison: number }>;
export const listChanges = (pageSet: number, query: ChangeFilter) =>
  data(http.GET("/api/v1/page-sets/{id}/changes/", asking(pageSet, query)));

export const getRunStanding = (run: number) =>
  data(http.GET("/api/v1/runs/{id}/comparison/", at(run)));
export const acceptRun = (run: number) => data(http.POST("/api/v1/runs/{id}/accept/", at(run)));
