import type { Feature } from "../../shell/features";
import { AnnotateScreen } from "./AnnotateScreen";

export default {
  pageSetTabs: [
    {
      path: "annotate",
      title: "Annotate",
      order: 30,
      count: (pageSet) => pageSet.annotation_count,
      keepsPage: true,
      Screen: AnnotateScreen,
    },
  ],
} satisfies Feature;
