export { PageView } from "./PageView";
export type { Choice, Mark, PagePick, PageViewProps, PickKind, Span } from "./types";
