import type { Feature } from "../../shell/features";
import { QualityScreen } from "./QualityScreen";

export default {
  pageSetTabs: [
    { path: "quality", title: "Quality", order: 40, keepsPage: true, Screen: QualityScreen },
  ],
} satisfies Feature;
