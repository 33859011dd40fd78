import type { Feature } from "../../shell/features";
import { RunsScreen } from "./RunsScreen";
import "./runs.css";

export default {
  pageSetTabs: [{ path: "runs", title: "Runs", order: 60, Screen: RunsScreen }],
} satisfies Feature;
