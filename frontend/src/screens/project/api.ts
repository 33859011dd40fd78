import { all, asking, at, data, http } from "../../api/client";

export const renameProject = (id: number, name: string) =>
  data(http.PATCH("/api/v1/projects/{id}/", { ...at(id), body: { name } }));
export const removeProject = (id: number) => data(http.DELETE("/api/v1/projects/{id}/", at(id)));
export const archiveAddress = (id: number) => `/api/v1/projects/${id}/archive.zip`;

export const renameField = (id: number, name: string) =>
  data(http.PATCH("/api/v1/fields/{id}/", { ...at(id), body: { name } }));
export const removeField = (id: number) => data(http.DELETE("/api/v1/fields/{id}/", at(id)));

export const createPageSet = (project: number, name: string) =>
  data(http.POST("/api/v1/projects/{id}/page-sets/", { ...at(project), body: { name } }));
export const renamePageSet = (id: number, name: string) =>
  data(http.PATCH("/api/v1/page-sets/{id}/", { ...at(id), body: { name } }));
export const removePageSet = (id: number) => data(http.DELETE("/api/v1/page-sets/{id}/", at(id)));

export const listWaiting = (project: number) =>
  all((window) => data(http.GET("/api/v1/projects/{id}/waiting/", asking(project, window))));

export const lossesOf = (kind: "projects" | "page-sets" | "fields", id: number) =>
  data(http.GET(`/api/v1/${kind}/{id}/deletion/`, at(id)));
