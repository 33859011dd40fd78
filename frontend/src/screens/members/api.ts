import { all, asking, at, data, http } from "../../api/client";
import type { Schemas } from "../../api/types";

export type Member = Schemas["Member"];
export type Role = Member["role"];

export const listMembers = (project: number) =>
  all((window) => data(http.GET("/api/v1/projects/{id}/members/", asking(project, window))));
export const addMember = (project: number, username: string, role: Role) =>
  data(http.POST("/api/v1/projects/{id}/members/", { ...at(project), body: { username, role } }));
export const changeRole = (id: number, role: Role) =>
  data(http.PUT("/api/v1/members/{id}/", { ...at(id), body: { role } }));
export const removeMember = (id: number) => data(http.DELETE("/api/v1/members/{id}/", at(id)));
export const leave = (project: number) =>
  data(http.POST("/api/v1/projects/{id}/leave/", at(project)));

export const listInvitations = (project: number) =>
  all((window) => data(http.GET("/api/v1/projects/{id}/invitations/", asking(project, window))));
export const invite = (project: number, note: string, role: Role) =>
  data(http.POST("/api/v1/projects/{id}/invitations/", { ...at(project), body: { note, role } }));
export const withdraw = (id: number) => data(http.DELETE("/api/v1/invitations/{id}/", at(id)));
