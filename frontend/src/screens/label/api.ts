import { all, asking, at, data, http, type Window } from "../../api/client";
import type { Schemas } from "../../api/types";

export type Answer = Omit<Schemas["AnswerRequest"], "revision">;
export type Doubt = Schemas["DraftDoubt"];
export type DraftInput = Schemas["PatchedDraftInputRequest"];
export type Extraction = Schemas["Extraction"];
export type Group = Schemas["Group"];
export type OutlineNode = Schemas["OutlineNode"];
export type GroupValue = Schemas["GroupValue"];
export type Picked = Omit<Schemas["PickRequest"], "page" | "revision">;
export type Hit = Schemas["Hit"];
export type Line = Schemas["Line"];
export type Sign = Schemas["Sign"];
export type Tally = Schemas["RecordsTally"];
export type Value = Schemas["Value"];
export type Way = "undo" | "redo";
export type Witness = Schemas["Witness"];
export type Witnesses = Schemas["PageWitnesses"];

export const editDraft = (pageSet: number, body: DraftInput) =>
  data(http.PATCH("/api/v1/page-sets/{id}/draft/", { ...at(pageSet), body }));
export const sendPick = (pageSet: number, body: Schemas["PickRequest"]) =>
  data(http.POST("/api/v1/page-sets/{id}/draft/picks/", { ...at(pageSet), body }));
export const travel = (pageSet: number, way: Way, body: Schemas["TravelRequest"]) =>
  data(http.POST(`/api/v1/page-sets/{id}/draft/${way}/`, { ...at(pageSet), body }));
export const getTally = (pageSet: number) =>
  data(http.GET("/api/v1/page-sets/{id}/tally/", at(pageSet)));
export const listGroups = (pageSet: number) =>
  all((window) => data(http.GET("/api/v1/page-sets/{id}/groups/", asking(pageSet, window))));
export const getOutline = (pageSet: number) =>
  all((window) => data(http.GET("/api/v1/page-sets/{id}/outline/", asking(pageSet, window))));
export const getLines = (pageSet: number, show: string) =>
  data(http.GET("/api/v1/page-sets/{id}/expression/lines/", asking(pageSet, { show })));
export const searchGroups = (pageSet: number, text: string, offset: number) =>
  data(http.GET("/api/v1/page-sets/{id}/groups/search/", asking(pageSet, { text, offset })));
export const listRecords = (pageSet: number, window: Window) =>
  data(http.GET("/api/v1/page-sets/{id}/records/", asking(pageSet, { ...window, likely: true })));
export const getRecords = (page: number) => data(http.GET("/api/v1/pages/{id}/records/", at(page)));
export const getValues = (page: number) => data(http.GET("/api/v1/pages/{id}/values/", at(page)));
export const getWitnesses = (page: number) =>
  data(http.GET("/api/v1/pages/{id}/witnesses/", at(page)));
export const sendAnswer = (pageSet: number, body: Schemas["AnswerRequest"]) =>
  data(http.POST("/api/v1/page-sets/{id}/draft/answers/", { ...at(pageSet), body }));
export const tryField = (pageSet: number, body: Schemas["TryRequest"]) =>
  data(http.POST("/api/v1/page-sets/{id}/draft/try/", { ...at(pageSet), body }));
