import { asking, data, http, type Window } from "../../api/client";

export const listActivity = (
  project: number,
  query: Window & { user?: number; page_set?: number; search?: string },
) => data(http.GET("/api/v1/projects/{id}/activity/", asking(project, query)));
