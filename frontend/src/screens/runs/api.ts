import { asking, at, data, http, type Window } from "../../api/client";
import type { paths } from "../../api/schema.gen";
import type { Schemas } from "../../api/types";

export type Run = Schemas["Run"];
export type Check = Schemas["Check"];
export type Doubt = Schemas["StoredDoubt"];
export type Finding = Schemas["Finding"];
export type RunResult = Schemas["RunResult"];
export type Status = RunResult["status"];
export type RecordQuery = NonNullable<
  paths["/api/v1/runs/{id}/records/"]["get"]["parameters"]["query"]
>;

export const isUnderWay = ({ state }: Run) => state === "queued" || state === "running";

export const listRuns = (pageSet: number, window: Window) =>
  data(http.GET("/api/v1/page-sets/{id}/runs/", asking(pageSet, window)));
export const startRun = (pageSet: number, body: Schemas["StartRunRequest"]) =>
  data(http.POST("/api/v1/page-sets/{id}/runs/", { ...at(pageSet), body }));
export const getRun = (id: number) => data(http.GET("/api/v1/runs/{id}/", at(id)));
export const removeRun = (id: number) => data(http.DELETE("/api/v1/runs/{id}/", at(id)));

export const listRecords = (run: number, query: RecordQuery) =>
  data(http.GET("/api/v1/runs/{id}/records/", asking(run, query)));
/** Null if the page was deleted after the run. */
export const getPlaces = (result: number, record?: number) =>
  data(http.GET("/api/v1/results/{id}/places/", asking(result, { record }))).catch(
    (error: Error) => {
      if (error.cause === "page_deleted") return null;
      throw error;
    },
  );
