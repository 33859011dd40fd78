import type { Feature } from "../../shell/features";
import { ApiDocsScreen } from "./ApiDocsScreen";

export default {
  routes: [{ path: "api-docs", Screen: ApiDocsScreen }],
} satisfies Feature;
