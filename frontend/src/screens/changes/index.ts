import type { Feature } from "../../shell/features";
import { TableScreen } from "./TableScreen";
import "./changes.css";

export default {
  projectTabs: [{ path: "table", title: "Table", order: 15, Screen: TableScreen }],
} satisfies Feature;
