import "./api-docs.css";
import { useResource } from "../../api/useResource";
import { Empty } from "../../kit/Empty";
import { Loaded } from "../../kit/Loaded";
import { Frame } from "../../shell/Frame";
import { useParameter } from "../../shell/routing";
import { OperationView } from "./OperationView";
import { loadReference, type Operation, SCHEMA_ADDRESS, type Shapes } from "./openapi";

const TITLE = "API reference";

export function ApiDocsScreen() {
  const reference = useResource(loadReference, []);
  const [search, setSearch] = useParameter("search");
  return (
    <Frame title={TITLE} crumbs={[{ name: TITLE, address: "/api-docs/" }]}>
      <div class="sheet">
        <div class="row wrap">
          <h1>{TITLE}</h1>
          <input
            type="search"
            class="push"
            aria-label="Search the operations"
            placeholder="Search"
            value={search ?? ""}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
          <a class="button" href={SCHEMA_ADDRESS} download>
            OpenAPI schema
          </a>
        </div>
        <p class="reference-notes">
          Every address is under <code>/api/v1/</code>. Send a{" "}
          <a href="/account/">token of yours</a> with each request. The badge at the right is the
          least role that may call an operation. Lists take <code>limit</code> and{" "}
          <code>offset</code>. A failure answers with <code>detail</code>, a sentence to show, a{" "}
          <code>code</code>, and the problems of its <code>inputs</code>.
        </p>
        <Loaded resource={reference}>
          {({ operations, shapes }) => (
            <Topics operations={matching(operations, search ?? "")} shapes={shapes} />
          )}
        </Loaded>
      </div>
    </Frame>
  );
}

function matching(operations: Operation[], search: string): Operation[] {
  const words = search.toLowerCase().split(/\s+/);
  return operations.filter(({ method, path, description = "" }) =>
    words.every((word) => `${method} ${path} ${description}`.toLowerCase().includes(word)),
  );
}

function Topics({ operations, shapes }: { operations: Operation[]; shapes: Shapes }) {
  if (!operations.length) {
    return (
      <Empty icon="info" title="No such operation">
        Try fewer words, or a part of an address.
      </Empty>
    );
  }
  return [...new Set(operations.map(({ tags }) => tags[0]))].map((topic) => (
    <section key={topic} class="card">
      <div class="bar">
        <h2>{topic}</h2>
      </div>
      {operations
        .filter(({ tags }) => tags[0] === topic)
        .map((operation) => (
          <OperationView key={operation.operationId} operation={operation} shapes={shapes} />
        ))}
    </section>
  ));
}
