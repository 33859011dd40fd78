import type { Feature } from "../../shell/features";
import { PagesScreen } from "./PagesScreen";

export default {
  pageSetTabs: [
    {
      path: "pages",
      title: "Pages",
      order: 10,
      count: (pageSet) => pageSet.page_count,
      showsJob: true,
      Screen: PagesScreen,
    },
  ],
} satisfies Feature;
