import { at, data, http, sendForm } from "../../api/client";
import type { Schemas } from "../../api/types";

export type Annotation = Schemas["Annotation"];
export type AnnotationInput = Schemas["AnnotationInputRequest"];
export type ImportReport = Schemas["ImportReport"];

export const getAnnotation = (page: number) =>
  data(http.GET("/api/v1/pages/{id}/annotation/", at(page)));
export const saveAnnotation = (page: number, body: AnnotationInput) =>
  data(http.PUT("/api/v1/pages/{id}/annotation/", { ...at(page), body }));
export const removeAnnotation = (page: number) =>
  data(http.DELETE("/api/v1/pages/{id}/annotation/", at(page)));

export function importAnnotations(pageSet: number, file: File) {
  const form = new FormData();
  form.append("file", file);
  return sendForm<ImportReport>(`/api/v1/page-sets/${pageSet}/annotations/import/`, form);
}

export const exportUrl = (pageSet: number) => `/api/v1/page-sets/${pageSet}/annotations.jsonl`;
