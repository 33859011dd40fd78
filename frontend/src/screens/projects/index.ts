import type { Feature } from "../../shell/features";
import { ProjectsScreen } from "./ProjectsScreen";

export default {
  routes: [{ path: "", Screen: ProjectsScreen }],
} satisfies Feature;
