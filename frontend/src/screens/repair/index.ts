import type { Feature } from "../../shell/features";
import { RepairScreen } from "./RepairScreen";
import "./repair.css";

export default {
  pageSetTabs: [{ path: "repair", title: "Repair", order: 70, Screen: RepairScreen }],
} satisfies Feature;
