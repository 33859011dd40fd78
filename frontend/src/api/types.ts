import type { components } from "./schema.gen";

export type Schemas = components["schemas"];

export type Draft = Schemas["Draft"];
export type Field = Schemas["Field"];
export type Job = Schemas["Job"];
export type Page = Schemas["Page"];
export type PageSet = Schemas["PageSet"];
export type Project = Schemas["Project"];
