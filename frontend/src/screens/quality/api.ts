import { asking, at, data, http, type Window } from "../../api/client";
import type { Schemas } from "../../api/types";

export type Comparison = Schemas["Comparison"];
export type Counts = Schemas["Counts"];
export type Mismatch = Schemas["Mismatch"];
export type PageMismatches = Schemas["PageMismatches"];
export type PageScore = Schemas["PageScore"];
export type PlacedMismatch = Schemas["PlacedMismatch"];
export type Quality = Schemas["Quality"];
export type Roc = Schemas["Roc"];
export type Score = Schemas["Score"];
export type Scores = Schemas["Scores"];
export type Trial = Schemas["Trial"];

export type Kind = Mismatch["kind"];
export type Scope = Exclude<keyof Quality, "pending">;

export interface Filter {
  scope: Scope;
  field?: string;
  kind?: Kind;
}

export const getQuality = (pageSet: number) =>
  data(http.GET("/api/v1/page-sets/{id}/quality/", at(pageSet)));
export const listPageScores = (pageSet: number, query: Window & { scope: Scope }) =>
  data(http.GET("/api/v1/page-sets/{id}/page-scores/", asking(pageSet, query)));
export const listMismatches = (pageSet: number, query: Window & Filter & { after?: number }) =>
  data(http.GET("/api/v1/page-sets/{id}/mismatches/", asking(pageSet, query)));
export const getPageMismatches = (page: number) =>
  data(http.GET("/api/v1/pages/{id}/mismatches/", at(page)));

export const getComparison = (pageSet: number) =>
  data(http.GET("/api/v1/page-sets/{id}/comparison/", at(pageSet)));
export const startComparison = (pageSet: number) =>
  data(http.POST("/api/v1/page-sets/{id}/comparison/", at(pageSet)));

export const undoAnnotation = (page: number, revision: number) =>
  data(http.POST("/api/v1/pages/{id}/annotation/undo/", { ...at(page), body: { revision } }));
export const concede = (page: number, body: Schemas["ConcessionRequest"]) =>
  data(http.POST("/api/v1/pages/{id}/annotation/concede/", { ...at(page), body }));

export const pick = (pageSet: number, body: Schemas["PickRequest"]) =>
  data(http.POST("/api/v1/page-sets/{id}/draft/picks/", { ...at(pageSet), body }));
export const undoDraft = (pageSet: number, revision: number) =>
  data(http.POST("/api/v1/page-sets/{id}/draft/undo/", { ...at(pageSet), body: { revision } }));
