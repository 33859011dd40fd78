import type { Feature } from "../../shell/features";
import { MembersScreen } from "./MembersScreen";

export default {
  projectTabs: [{ path: "members", title: "Members", order: 80, Screen: MembersScreen }],
} satisfies Feature;
