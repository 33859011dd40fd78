import { all, asking, at, data, http, sendForm, type Window } from "../../api/client";
import type { Schemas } from "../../api/types";
import type { Part } from "./parts";

export type Batch = Schemas["Batch"];
export type Options = Schemas["Options"];
export type PageChoice = Schemas["PageChoiceRequest"];
export type Pile = Schemas["Pile"];
export type Placement = Schemas["PlacementRequest"];
export type Upload = Schemas["Upload"];
export type UploadReport = Schemas["UploadReport"];

export const uploads = {
  underWay: (project: number, page_set?: number) =>
    all((window) => {
      const query = { ...window, page_set, under_way: true };
      return data(http.GET("/api/v1/projects/{id}/uploads/", asking(project, query)));
    }),
  get: (id: number) => data(http.GET("/api/v1/uploads/{id}/", at(id))),
  start: (project: number, page_set?: number, name?: string) =>
    data(
      http.POST("/api/v1/projects/{id}/uploads/", {
        ...at(project),
        body: { page_set, name, sort: true, namesakes: "ask" },
      }),
    ),
  send(id: number, number: number, part: Part, onProgress: (sent: number) => void) {
    const form = new FormData();
    form.append("number", String(number));
    form.append("continued", String(part.continued));
    for (const { path, content } of part.pieces) {
      form.append("files", content, "file");
      form.append("paths", path);
    }
    return sendForm(`/api/v1/uploads/${id}/parts/`, form, onProgress);
  },
  finish: (id: number, parts: number) =>
    data(http.POST("/api/v1/uploads/{id}/finish/", { ...at(id), body: { parts } })),
  confirm: (id: number, placements: Placement[]) =>
    data(http.POST("/api/v1/uploads/{id}/confirm/", { ...at(id), body: { placements } })),
  answer: (id: number, same_pages: boolean) =>
    data(http.POST("/api/v1/uploads/{id}/answer/", { ...at(id), body: { same_pages } })),
  cancel: (id: number) => data(http.POST("/api/v1/uploads/{id}/cancel/", at(id))),
  arrivals: (id: number, query: Window & { pile: number }) =>
    data(http.GET("/api/v1/uploads/{id}/arrivals/", asking(id, query))),
  previewUrl: (arrival: number) => `/api/v1/arrivals/${arrival}/preview/`,
};

export const listBatches = (pageSet: number, window: Window) =>
  data(http.GET("/api/v1/page-sets/{id}/batches/", asking(pageSet, window)));
export const lossesOfBatch = (id: number) =>
  data(http.GET("/api/v1/batches/{id}/deletion/", at(id)));
export const removeBatch = (id: number) => data(http.DELETE("/api/v1/batches/{id}/", at(id)));

export const countLacked = (id: number) => data(http.GET("/api/v1/batches/{id}/lacked/", at(id)));
export const endLacked = (id: number) => data(http.POST("/api/v1/batches/{id}/lacked/", at(id)));

export const listCaptures = (page: number, window: Window) =>
  data(http.GET("/api/v1/pages/{id}/captures/", asking(page, window)));
export const getShells = (pageSet: number) =>
  data(http.GET("/api/v1/page-sets/{id}/shells/", at(pageSet)));
export const removePage = (id: number) => data(http.DELETE("/api/v1/pages/{id}/", at(id)));
export const removePages = (pageSet: number, body: PageChoice) =>
  data(http.POST("/api/v1/page-sets/{id}/pages/delete/", { ...at(pageSet), body }));
export const setEncoding = (pageSet: number, body: Schemas["PageEncodingRequest"]) =>
  data(http.POST("/api/v1/page-sets/{id}/pages/encoding/", { ...at(pageSet), body }));

export const getLearners = () => data(http.GET("/api/v1/learners/"));
export const startLearning = (pageSet: number, body: Schemas["LearnRequest"]) =>
  data(http.POST("/api/v1/page-sets/{id}/learn/", { ...at(pageSet), body }));
