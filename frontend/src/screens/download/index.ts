import type { Feature } from "../../shell/features";
import { Download, DownloadProject } from "./Download";
import "./download.css";

export default {
  slots: { pageSetActions: Download, projectActions: DownloadProject },
} satisfies Feature;
