/** As much of OpenAPI as the studio's own schema uses. */
import { fetched } from "../../api/client";

export const SCHEMA_ADDRESS = "/api/v1/schema/";

export interface Shape {
  $ref?: string;
  allOf?: Shape[];
  oneOf?: Shape[];
  type?: string;
  format?: string;
  description?: string;
  enum?: unknown[];
  nullable?: boolean;
  items?: Shape;
  properties?: Record<string, Shape>;
  additionalProperties?: Shape;
  required?: string[];
}

export type Content = Record<string, { schema: Shape }>;

export interface Operation {
  method: string;
  path: string;
  operationId: string;
  tags: string[];
  description?: string;
  "x-role"?: string;
  parameters?: {
    name: string;
    in: string;
    required?: boolean;
    description?: string;
    schema: Shape;
  }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content }>;
}

export type Shapes = Record<string, Shape>;

export async function loadReference(): Promise<{ operations: Operation[]; shapes: Shapes }> {
  const answer = await fetched(`${SCHEMA_ADDRESS}?format=json`);
  const { paths, components } = await answer.json();
  const operations = Object.entries<Record<string, Operation>>(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, rest]) => ({
      ...rest,
      path,
      method: method.toUpperCase(),
    })),
  );
  return { operations, shapes: components.schemas };
}

/** A shape with its reference followed. */
export function resolve(shape: Shape, shapes: Shapes): Shape {
  const { $ref, allOf, ...own } = shape;
  const base = $ref ? shapes[$ref.slice($ref.lastIndexOf("/") + 1)] : allOf?.[0];
  return base ? { ...resolve(base, shapes), ...own } : shape;
}

export function typeName(given: Shape, shapes: Shapes): string {
  const shape = resolve(given, shapes);
  const name = (inner: Shape) => typeName(inner, shapes);
  let base = shape.format === "binary" ? "file" : (shape.format ?? shape.type ?? "anything");
  if (shape.enum)
    base = shape.enum
      .filter((each) => each !== null)
      .map((each) => JSON.stringify(each))
      .join(" | ");
  if (shape.oneOf) base = shape.oneOf.map(name).join(" | ");
  if (shape.items) base = `list of ${name(shape.items)}`;
  if (shape.additionalProperties) base = `map of ${name(shape.additionalProperties)}`;
  return shape.nullable ? `${base}, or null` : base;
}

/** The object that a shape is, or is a list or a map of. */
export function objectIn(given: Shape, shapes: Shapes): Shape | undefined {
  const shape = resolve(given, shapes);
  const inner = shape.items ?? shape.additionalProperties;
  return shape.properties ? shape : inner && objectIn(inner, shapes);
}

function requiredOf(given: Shape, shapes: Shapes): [string, Shape][] {
  const { properties = {}, required = [] } = resolve(given, shapes);
  return Object.entries(properties).filter(([name]) => required.includes(name));
}

function example(given: Shape, shapes: Shapes): unknown {
  const shape = resolve(given, shapes);
  if (shape.enum) return shape.enum[0];
  if (shape.type === "array") return [];
  if (shape.type === "boolean") return true;
  if (shape.type === "integer" || shape.type === "number") return 1;
  if (shape.type === "string") return "text";
  return Object.fromEntries(
    requiredOf(shape, shapes).map(([name, inner]) => [name, example(inner, shapes)]),
  );
}

/** A command with the operation's required inputs. */
export function curl(
  { method, path, requestBody, parameters = [] }: Operation,
  shapes: Shapes,
  origin: string,
) {
  const query = parameters
    .filter((each) => each.in === "query" && each.required)
    .map(({ name, schema }) => `${name}=${example(schema, shapes)}`)
    .join("&");
  const address = `${origin}${path.replaceAll(/\{\w+\}/g, "1")}${query && `?${query}`}`;
  const words = ['curl -H "Authorization: Bearer $TOKEN"', `'${address}'`];
  if (method !== "GET") words.push(`-X ${method}`);
  for (const [type, { schema }] of Object.entries(requestBody?.content ?? {}).slice(0, 1)) {
    if (type === "application/json")
      words.push(`--json '${JSON.stringify(example(schema, shapes))}'`);
    else if (type !== "multipart/form-data") words.push("--data-binary @FILE");
    else {
      for (const [name, inner] of requiredOf(schema, shapes)) {
        const isFile = typeName(inner, shapes).endsWith("file");
        words.push(`-F ${name}=${isFile ? "@FILE" : example(inner, shapes)}`);
      }
    }
  }
  return words.join(" ");
}
