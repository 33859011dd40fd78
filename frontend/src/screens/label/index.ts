import type { Feature } from "../../shell/features";
import { LabelScreen } from "./LabelScreen";

export default {
  pageSetTabs: [{ path: "label", title: "Label", order: 20, keepsPage: true, Screen: LabelScreen }],
} satisfies Feature;
