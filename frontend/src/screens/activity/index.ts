import type { Feature } from "../../shell/features";
import { ActivityScreen } from "./ActivityScreen";

export default {
  projectTabs: [{ path: "activity", title: "Activity", order: 90, Screen: ActivityScreen }],
} satisfies Feature;
