/** The calls that the shell or several screens make. A screen's own are in its `api.ts`. */
import { all, asking, at, data, http, type Window } from "./client";

export const projects = {
  get: (id: number) => data(http.GET("/api/v1/projects/{id}/", at(id))),
};

export const fields = {
  list: (project: number) =>
    all((window) => data(http.GET("/api/v1/projects/{id}/fields/", asking(project, window)))),
  create: (project: number, name: string) =>
    data(http.POST("/api/v1/projects/{id}/fields/", { ...at(project), body: { name } })),
  losses: (id: number) => data(http.GET("/api/v1/fields/{id}/deletion/", at(id))),
  remove: (id: number) => data(http.DELETE("/api/v1/fields/{id}/", at(id))),
};

export const pageSets = {
  list: (project: number) =>
    all((window) => data(http.GET("/api/v1/projects/{id}/page-sets/", asking(project, window)))),
  get: (id: number) => data(http.GET("/api/v1/page-sets/{id}/", at(id))),
};

interface PageFilter {
  search?: string;
  annotated?: boolean;
  batch?: number;
  is_shell?: boolean;
}

export const pages = {
  list: (pageSet: number, query: Window & PageFilter) =>
    data(http.GET("/api/v1/page-sets/{id}/pages/", asking(pageSet, query))),
  get: (id: number) => data(http.GET("/api/v1/pages/{id}/", at(id))),
  source: (id: number) => data(http.GET("/api/v1/pages/{id}/source/", at(id))),
  previewUrl: (id: number) => `/api/v1/pages/${id}/preview/`,
};

export const jobs = {
  cancel: (id: number) => data(http.POST("/api/v1/jobs/{id}/cancel/", at(id))),
};

export const drafts = {
  get: (pageSet: number) => data(http.GET("/api/v1/page-sets/{id}/draft/", at(pageSet))),
};

export const proposals = {
  start: (pageSet: number) => data(http.POST("/api/v1/page-sets/{id}/proposal/", at(pageSet))),
  latest: (pageSet: number) => data(http.GET("/api/v1/page-sets/{id}/proposal/", at(pageSet))),
  accept: (pageSet: number, body: { proposal: number; names: string[] }) =>
    data(http.POST("/api/v1/page-sets/{id}/proposal/accept/", { ...at(pageSet), body })),
};
