/**
 * What each folder of `screens/` adds to the workspace. Its `index.ts` exports a `Feature`, and
 * `App` gathers them all, so the shell knows no screen by name.
 */
import { type ComponentType, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { PageSet, Project } from "../api/types";

export interface Route {
  /** The last part of the address. The empty one is where its level opens. */
  path: string;
  Screen: ComponentType;
}

export interface Tab<Subject> extends Route {
  title: string;
  /** Tabs stand in ascending order. */
  order: number;
  /** What a member must be able to do, to be shown the tab. */
  needs?: Project["abilities"][number];
  /** A number to show beside the title. */
  count?: (subject: Subject) => number;
}

export interface PageSetTab extends Tab<PageSet> {
  /** The page being looked at goes along to this tab. */
  keepsPage?: boolean;
  /** The screen shows the latest job itself, so it needs no strip above it. */
  showsJob?: boolean;
}

/** The places that take other screens' controls. */
type SlotName = "pageSetActions" | "projectActions" | "accountMenu" | "newProject" | "addSites";

export interface Feature {
  /** At `/PATH/`, which the server must answer with the workspace. Each draws its own `Frame`. */
  routes?: Route[];
  /** At `/projects/ID/PATH/`, within `useProject`. */
  projectTabs?: Tab<Project>[];
  /** At `/projects/ID/sets/ID/PATH/`, within `usePageSet` too. */
  pageSetTabs?: PageSetTab[];
  slots?: Partial<Record<SlotName, ComponentType>>;
}

export function gather(features: Feature[]) {
  const byOrder = (a: { order: number }, b: { order: number }) => a.order - b.order;
  return {
    routes: features.flatMap((feature) => feature.routes ?? []),
    projectTabs: features.flatMap((feature) => feature.projectTabs ?? []).sort(byOrder),
    pageSetTabs: features.flatMap((feature) => feature.pageSetTabs ?? []).sort(byOrder),
    slot: (name: SlotName) => features.flatMap((feature) => feature.slots?.[name] ?? []),
  };
}

export const Features = createContext(gather([]));
export const useFeatures = () => useContext(Features);

export function Slot({ name }: { name: SlotName }) {
  return useFeatures()
    .slot(name)
    .map((Part, index) => <Part key={index} />);
}
