import { asking, at, data, http } from "../../api/client";
import type { Schemas } from "../../api/types";
import { inBackground } from "../versions/api";

export type Proposal = Schemas["RepairProposal"];
export type Placement = Schemas["Placement"];
export type RepairedPage = Schemas["RepairedPage"];

export const getRepair = (pageSet: number) =>
  data(http.GET("/api/v1/page-sets/{id}/repair/", at(pageSet)));
export const startRepair = (pageSet: number, run: number) =>
  data(http.POST("/api/v1/page-sets/{id}/repair/", { ...at(pageSet), body: { run } }));
export const discardRepair = (pageSet: number) =>
  data(http.DELETE("/api/v1/page-sets/{id}/repair/", at(pageSet)));
export const getRepairedPage = (pageSet: number, offset: number) =>
  data(http.GET("/api/v1/page-sets/{id}/repair/pages/", asking(pageSet, { offset, limit: 1 })));
export const takeToDraft = (pageSet: number, proposal: number) =>
  data(http.POST("/api/v1/page-sets/{id}/repair/draft/", { ...at(pageSet), body: { proposal } }));
export const leaveEmpty = (pageSet: number, body: Schemas["EmptyFieldRequest"]) =>
  data(http.POST("/api/v1/page-sets/{id}/repair/empty/", { ...at(pageSet), body }));
export const approveRepair = (
  pageSet: number,
  options: Omit<Schemas["ApproveRepairRequest"], "background">,
) => {
  const request = { ...at(pageSet), body: { ...options, background: true } };
  return inBackground(data(http.POST("/api/v1/page-sets/{id}/repair/approve/", request)));
};
