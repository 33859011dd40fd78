import { all, data, http, sendForm } from "../../api/client";
import type { Schemas } from "../../api/types";

export type Import = Schemas["ProjectImport"];

export const listProjects = () =>
  all((query) => data(http.GET("/api/v1/projects/", { params: { query } })));
export const createProject = (name: string) =>
  data(http.POST("/api/v1/projects/", { body: { name } }));
export const createSample = () => data(http.POST("/api/v1/projects/sample/"));

export const listImports = () =>
  all((query) => data(http.GET("/api/v1/projects/import/", { params: { query } })));

export function importProject(file: File, onProgress: (sent: number) => void) {
  const form = new FormData();
  form.append("file", file);
  form.append("background", "true");
  return sendForm<Import>("/api/v1/projects/import/", form, onProgress);
}
