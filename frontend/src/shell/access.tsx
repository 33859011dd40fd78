/** What the user may do in the open project. The server decides; screens only hide controls. */
import type { ComponentChildren } from "preact";
import type { Project } from "../api/types";
import { useProject } from "./scopes";

export type Ability = Project["abilities"][number];

export function useCan(ability: Ability): boolean {
  return useProject().project.abilities.includes(ability);
}

/** Shows its children only to a member who has the ability. */
export function Can({ ability, children }: { ability: Ability; children: ComponentChildren }) {
  return useCan(ability) ? children : null;
}
