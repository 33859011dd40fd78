import { all, asking, at, data, http, type Window } from "../../api/client";
import type { Schemas } from "../../api/types";

export type Overview = Schemas["DeliveryOverview"];
export type Site = Schemas["DeliveredSite"];
export type Schedule = Schemas["Schedule"];
export type Update = Schemas["Update"];
export type Destination = Schemas["Destination"];
export type Delivery = Schemas["Delivery"];
export type Saved = Schemas["SavedDestination"];
export type Kind = Destination["kind"];
export type Settings = Schemas["PatchedDestinationChangeRequest"];

export const getOverview = (project: number) =>
  data(http.GET("/api/v1/projects/{id}/delivery/", at(project)));

export const schedules = {
  list: (project: number) =>
    all((window) => data(http.GET("/api/v1/projects/{id}/schedules/", asking(project, window)))),
  preview: (project: number, query: { when: string; time_zone: string }) =>
    data(http.GET("/api/v1/projects/{id}/schedules/preview/", asking(project, query))),
  create: (project: number, body: Schemas["ScheduleInputRequest"]) =>
    data(http.POST("/api/v1/projects/{id}/schedules/", { ...at(project), body })),
  change: (id: number, body: Schemas["PatchedScheduleInputRequest"]) =>
    data(http.PATCH("/api/v1/schedules/{id}/", { ...at(id), body })),
  remove: (id: number) => data(http.DELETE("/api/v1/schedules/{id}/", at(id))),
};

export const updates = {
  list: (project: number, window: Window) =>
    data(http.GET("/api/v1/projects/{id}/updates/", asking(project, window))),
  start: (project: number, page_sets: number[] | null) =>
    data(http.POST("/api/v1/projects/{id}/updates/", { ...at(project), body: { page_sets } })),
  accept: (id: number) => data(http.POST("/api/v1/updates/{id}/accept/", at(id))),
  cancel: (id: number) => data(http.POST("/api/v1/updates/{id}/cancel/", at(id))),
};

export const destinations = {
  list: (project: number) =>
    all((window) => data(http.GET("/api/v1/projects/{id}/destinations/", asking(project, window)))),
  create: (project: number, body: Schemas["DestinationInputRequest"]) =>
    data(http.POST("/api/v1/projects/{id}/destinations/", { ...at(project), body })),
  change: (id: number, body: Settings) =>
    data(http.PATCH("/api/v1/destinations/{id}/", { ...at(id), body })),
  remove: (id: number) => data(http.DELETE("/api/v1/destinations/{id}/", at(id))),
  renewSecret: (id: number) => data(http.POST("/api/v1/destinations/{id}/secret/", at(id))),
  log: (id: number, window: Window) =>
    data(http.GET("/api/v1/destinations/{id}/deliveries/", asking(id, window))),
  sendAgain: (id: number) => data(http.POST("/api/v1/destinations/{id}/deliveries/", at(id))),
  retry: (id: number) => data(http.POST("/api/v1/destinations/{id}/retry/", at(id))),
};

export const lifetimes = {
  get: (project: number) => data(http.GET("/api/v1/projects/{id}/lifetimes/", at(project))),
  set: (project: number, body: Schemas["LifetimesRequest"]) =>
    data(http.PUT("/api/v1/projects/{id}/lifetimes/", { ...at(project), body })),
};
