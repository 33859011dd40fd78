import type { Feature } from "../../shell/features";
import { ProjectScreen } from "./ProjectScreen";

export default {
  projectTabs: [{ path: "", title: "Sites", order: 10, Screen: ProjectScreen }],
} satisfies Feature;
