import type { Feature } from "../../shell/features";
import { Download } from "./Download";

export default {
  slots: { pageSetActions: Download },
} satisfies Feature;
