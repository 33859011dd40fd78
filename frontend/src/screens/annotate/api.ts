import { all, asking, at, data, http, sendForm, type Window } from "../../api/client";
import type { operations } from "../../api/schema.gen";
import type { Schemas } from "../../api/types";
import { byKey } from "./fields";

type Query<Name extends keyof operations> = NonNullable<operations[Name]["parameters"]["query"]>;

export type Annotation = Schemas["Annotation"];
export type AnnotationInput = Schemas["AnnotationInputRequest"];
export type Disagreement = Schemas["Disagreement"];
export type ImportReport = Schemas["ImportReport"];
export type Offer = Schemas["Offer"];
export type Order = NonNullable<Query<"page_sets_next_page_retrieve">["order"]>;
export type Stage = NonNullable<Query<"page_sets_work_list">["stage"]>;
export type Suggestion = Omit<Schemas["Suggestion"], "project_fields">;
export type Way = "undo" | "redo";
export type Work = Schemas["Work"];

/** Where the user's records for a page go: into its annotation, or beside it. */
export type Kind = "annotation" | "opinion";

export const load = (kind: Kind, page: number) =>
  data(http.GET(`/api/v1/pages/{id}/${kind}/`, at(page))).then(byKey);
export const save = (kind: Kind, page: number, body: AnnotationInput) =>
  data(
    http.PUT(`/api/v1/pages/{id}/${kind}/`, { ...at(page), body: { ...body, by_id: true } }),
  ).then(byKey);
export const travel = (kind: Kind, page: number, way: Way, revision: number) =>
  data(http.POST(`/api/v1/pages/{id}/${kind}/${way}/`, { ...at(page), body: { revision } })).then(
    byKey,
  );
export const remove = (page: number, revision: number) =>
  data(http.DELETE("/api/v1/pages/{id}/annotation/", asking(page, { revision })));

export const getSuggestion = (page: number) =>
  data(http.GET("/api/v1/pages/{id}/suggestion/", at(page))).then(byKey);
export const getOffer = (pageSet: number, order: Order, skip: number[]) =>
  data(
    http.GET(
      "/api/v1/page-sets/{id}/next-page/",
      asking(pageSet, { order, skip: `${skip}` || undefined }),
    ),
  );

type ImportOptions = Omit<Schemas["AnnotationFileRequest"], "file">;

export function importAnnotations(pageSet: number, file: File, options: ImportOptions) {
  const form = new FormData();
  form.append("file", file);
  for (const [name, value] of Object.entries(options)) form.append(name, String(value));
  return sendForm<ImportReport>(`/api/v1/page-sets/${pageSet}/annotations/import/`, form);
}

export const listSteps = (pageSet: number, window: Window) =>
  data(http.GET("/api/v1/page-sets/{id}/annotations/history/", asking(pageSet, window)));
export const moveStep = (step: number, way: Way) =>
  data(http.POST(`/api/v1/annotation-steps/{id}/${way}/`, at(step)));

export const exportUrl = (pageSet: number, format: string) =>
  `/api/v1/page-sets/${pageSet}/annotations.${format}`;

export const review = (page: number, body: Schemas["VerdictRequest"]) =>
  data(http.POST("/api/v1/pages/{id}/annotation/review/", { ...at(page), body })).then(byKey);
export const getWork = (page: number) => data(http.GET("/api/v1/pages/{id}/work/", at(page)));
export const listWork = (pageSet: number, query: Window & { stage: Stage }) =>
  data(http.GET("/api/v1/page-sets/{id}/work/", asking(pageSet, query)));
export const getProgress = (pageSet: number) =>
  data(http.GET("/api/v1/page-sets/{id}/progress/", at(pageSet)));

export const listAnnotators = (project: number) =>
  all((window) => {
    const query = { ...window, can: "annotate" as const };
    return data(http.GET("/api/v1/projects/{id}/members/", asking(project, query)));
  });
export const assign = (pageSet: number, body: Schemas["AssignRequest"]) =>
  data(http.POST("/api/v1/page-sets/{id}/assignments/", { ...at(pageSet), body }));
export const unassign = (id: number) => data(http.DELETE("/api/v1/assignments/{id}/", at(id)));

export const getDisagreement = (opinion: number) =>
  data(http.GET("/api/v1/opinions/{id}/", at(opinion)));
export const removeOpinion = (id: number) => data(http.DELETE("/api/v1/opinions/{id}/", at(id)));
export const settle = (opinion: number, body: Schemas["SettlementRequest"]) =>
  data(http.POST("/api/v1/opinions/{id}/settle/", { ...at(opinion), body }));
