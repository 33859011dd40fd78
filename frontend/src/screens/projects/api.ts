import { all, data, http } from "../../api/client";

export const listProjects = () =>
  all((query) => data(http.GET("/api/v1/projects/", { params: { query } })));
export const createProject = (name: string) =>
  data(http.POST("/api/v1/projects/", { body: { name } }));
export const createSample = () => data(http.POST("/api/v1/projects/sample/"));
