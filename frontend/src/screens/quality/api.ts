import { asking, at, data, http, type Window } from "../../api/client";
import type { Schemas } from "../../api/types";

export type Mismatch = Schemas["Mismatch"];
export type Quality = Schemas["Quality"];
export type Scope = "unseen" | "seen" | "all";
export type Scores = Schemas["Scores"];

export const getQuality = (pageSet: number) =>
  data(http.GET("/api/v1/page-sets/{id}/quality/", at(pageSet)));
export const listMismatches = (pageSet: number, query: Window & { field?: string; scope: Scope }) =>
  data(http.GET("/api/v1/page-sets/{id}/mismatches/", asking(pageSet, query)));
