import type { Feature } from "../../shell/features";
import { PagesScreen } from "./PagesScreen";
import { SortScreen } from "./SortScreen";

export default {
  projectTabs: [{ path: "sort", title: "Upload", order: 15, needs: "edit", Screen: SortScreen }],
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
