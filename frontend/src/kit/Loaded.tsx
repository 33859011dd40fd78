import type { ComponentChildren } from "preact";
import type { Resource } from "../api/useResource";
import { Banner } from "./Banner";

interface Props<Data> {
  resource: Resource<Data>;
  children: (data: Data) => ComponentChildren;
}

/** Shows a resource's data, or that it is on its way, or why it did not come. */
export function Loaded<Data>({ resource, children }: Props<Data>) {
  if (resource.error) {
    const retry = (
      <button type="button" class="button" onClick={resource.reload}>
        Try again
      </button>
    );
    return (
      <div class="padded">
        <Banner tone="danger" action={!resource.isGone && retry}>
          {resource.error}
        </Banner>
      </div>
    );
  }
  if (resource.data === undefined) return <p class="loading">Loading…</p>;
  return <>{children(resource.data)}</>;
}
