import type { Feature } from "../../shell/features";
import { HealthScreen } from "./HealthScreen";
import "./health.css";

export default {
  projectTabs: [{ path: "health", title: "Health", order: 20, Screen: HealthScreen }],
} satisfies Feature;
