import type { Feature } from "../../shell/features";
import { VersionsScreen } from "./VersionsScreen";
import "./versions.css";

export default {
  pageSetTabs: [{ path: "versions", title: "Versions", order: 50, Screen: VersionsScreen }],
} satisfies Feature;
