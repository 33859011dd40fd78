export { DataTreeView } from "./DataTreeView";
export { PageView } from "./PageView";
export type { Choice, DataLine, Mark, PagePick, PageViewProps, PickKind, Span } from "./types";
export { useFieldMarks } from "./useFieldMarks";
