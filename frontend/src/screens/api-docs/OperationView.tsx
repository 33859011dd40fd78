import { useState } from "preact/hooks";
import {
  type Content,
  curl,
  type Operation,
  objectIn,
  resolve,
  type Shape,
  type Shapes,
  typeName,
} from "./openapi";

/** Text in which backticks mark code. */
function Prose({ text = "" }: { text?: string }) {
  return text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

export function OperationView({ operation, shapes }: { operation: Operation; shapes: Shapes }) {
  const [open, setOpen] = useState(false);
  const { method, path, description, "x-role": role } = operation;
  return (
    <details class="operation" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="row">
        <span
          class={`badge method ${method === "GET" ? "good" : method === "DELETE" ? "danger" : "warn"}`}
        >
          {method}
        </span>
        <code>{path.replace("/api/v1/", "")}</code>
        <span class="clip fill">{!open && <Prose text={description} />}</span>
        {role && <span class="badge">{role}</span>}
      </summary>
      {open && <Details operation={operation} shapes={shapes} />}
    </details>
  );
}

function Details({ operation, shapes }: { operation: Operation; shapes: Shapes }) {
  const { description, parameters = [], requestBody, responses } = operation;
  const query = parameters.filter((each) => each.in === "query");
  const asObject = {
    properties: Object.fromEntries(
      query.map((each) => [each.name, { ...each.schema, description: each.description }]),
    ),
    required: query.filter((each) => each.required).map((each) => each.name),
  };
  return (
    <div class="padded stack">
      {description && (
        <p>
          <Prose text={description} />
        </p>
      )}
      <pre>{curl(operation, shapes, location.origin)}</pre>
      {query.length > 0 && (
        <div>
          <h3>Query</h3>
          <Properties shape={asObject} shapes={shapes} isInput />
        </div>
      )}
      {requestBody && <Body title="Body" content={requestBody.content} shapes={shapes} isInput />}
      {Object.entries(responses)
        .filter(([status]) => status !== "4XX")
        .map(([status, { content }]) => (
          <Body key={status} title={`Answer ${status}`} content={content} shapes={shapes} />
        ))}
    </div>
  );
}

interface Shown {
  shapes: Shapes;
  /** Only an input has parts that may be left out. */
  isInput?: boolean;
}

function Body({ title, content = {}, ...rest }: Shown & { title: string; content?: Content }) {
  const [type, body] = Object.entries(content)[0] ?? ["no content"];
  return (
    <div>
      <h3>
        {title} <span class="muted">{type}</span>
      </h3>
      {body && <Properties shape={body.schema} {...rest} />}
    </div>
  );
}

function Properties({ shape, within = [], ...rest }: Shown & { shape: Shape; within?: unknown[] }) {
  const { shapes, isInput } = rest;
  const { properties, required = [] } = objectIn(shape, shapes) ?? {};
  if (!properties || within.includes(properties)) return null; // A tree holds its own kind.
  return (
    <ul class="properties">
      {Object.entries(properties).map(([name, inner]) => (
        <li key={name}>
          <code>{name}</code>
          <span class="muted">
            {typeName(inner, shapes)}
            {isInput && required.includes(name) && ", required"}
          </span>
          <span>
            <Prose text={resolve(inner, shapes).description?.replace(/(^|\n)\* `.*/g, "")} />
          </span>
          <Properties shape={inner} within={[...within, properties]} {...rest} />
        </li>
      ))}
    </ul>
  );
}
