import { asking, at, data, http, type Window } from "../../api/client";
import type { Schemas } from "../../api/types";

export type Fetch = Schemas["Fetch"];
export type Link = Schemas["LinkOffer"];
export type Source = Schemas["Source"];
export type Sourcing = Schemas["Sourcing"];

export const GLOBE =
  "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2ZM2 8h12M8 2c-3 3-3 9 0 12M8 2c3 3 3 9 0 12" as const;

export const isUnderWay = ({ state }: Fetch) => state === "queued" || state === "running";

/** An address may hold a space, so only a line's end, or a space before "http", parts two. */
export const addressesIn = (text: string) =>
  text
    .split(/\n|\s+(?=https?:\/\/)/)
    .map((line) => line.trim())
    .filter(Boolean);

export const beginProject = (addresses: string[]) =>
  data(http.POST("/api/v1/projects/from-addresses/", { body: { addresses } }));
export const addSites = (project: number, addresses: string[]) =>
  data(http.POST("/api/v1/projects/{id}/sources/", { ...at(project), body: { addresses } }));

export const getSourcing = (pageSet: number) =>
  data(http.GET("/api/v1/page-sets/{id}/source/", at(pageSet)));
export const setSource = (pageSet: number, body: Schemas["SourceInputRequest"]) =>
  data(http.PUT("/api/v1/page-sets/{id}/source/", { ...at(pageSet), body }));
export const removeSource = (pageSet: number) =>
  data(http.DELETE("/api/v1/page-sets/{id}/source/", at(pageSet)));

export const follow = (pageSet: number, body: Schemas["FollowInputRequest"]) =>
  data(http.POST("/api/v1/page-sets/{id}/follows/", { ...at(pageSet), body }));
export const unfollow = (id: number) => data(http.DELETE("/api/v1/follows/{id}/", at(id)));

export const listFetches = (pageSet: number, window: Window) =>
  data(http.GET("/api/v1/page-sets/{id}/fetches/", asking(pageSet, window)));
export const getFetch = (id: number) => data(http.GET("/api/v1/fetches/{id}/", at(id)));
export const startFetch = (pageSet: number) =>
  data(http.POST("/api/v1/page-sets/{id}/fetches/", at(pageSet)));
export const resumeFetch = (id: number) => data(http.POST("/api/v1/fetches/{id}/resume/", at(id)));
export const listAddresses = (id: number, query: Window & { not_fetched?: boolean }) =>
  data(http.GET("/api/v1/fetches/{id}/addresses/", asking(id, query)));
