import { at, data, http, sendForm } from "../../api/client";
import type { Schemas } from "../../api/types";
import type { PathFile } from "./dropped";

export type Options = Schemas["Options"];
export type UploadReport = Schemas["UploadReport"];

export function uploadPages(
  pageSet: number,
  files: PathFile[],
  onProgress: (sent: number) => void,
) {
  const form = new FormData();
  for (const { path, file } of files) {
    form.append("files", file);
    form.append("paths", path);
  }
  return sendForm<UploadReport>(`/api/v1/page-sets/${pageSet}/upload/`, form, onProgress);
}

export const removePage = (id: number) => data(http.DELETE("/api/v1/pages/{id}/", at(id)));

export const getLearners = () => data(http.GET("/api/v1/learners/"));
export const startLearning = (pageSet: number, body: Schemas["LearnRequest"]) =>
  data(http.POST("/api/v1/page-sets/{id}/learn/", { ...at(pageSet), body }));
