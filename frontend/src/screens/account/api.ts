import { all, at, data, http } from "../../api/client";
import type { Schemas } from "../../api/types";

export const changePassword = (body: Schemas["PasswordChangeRequest"]) =>
  data(http.POST("/api/v1/me/password/", { body }));

export const listTokens = () =>
  all((query) => data(http.GET("/api/v1/tokens/", { params: { query } })));
export const createToken = (name: string) => data(http.POST("/api/v1/tokens/", { body: { name } }));
export const revokeToken = (id: number) => data(http.DELETE("/api/v1/tokens/{id}/", at(id)));

export const listAccounts = () =>
  all((query) => data(http.GET("/api/v1/accounts/", { params: { query } })));
export const updateAccount = (id: number, body: Schemas["PatchedAccountRequest"]) =>
  data(http.PATCH("/api/v1/accounts/{id}/", { ...at(id), body }));
export const makeResetLink = (id: number) =>
  data(http.POST("/api/v1/accounts/{id}/reset-link/", at(id)));
