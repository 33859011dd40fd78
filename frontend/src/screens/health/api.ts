import { all, asking, data, http } from "../../api/client";
import type { Schemas } from "../../api/types";

export type Health = Schemas["Health"];

export const listHealth = (project: number) =>
  all((window) => data(http.GET("/api/v1/projects/{id}/health/", asking(project, window))));
