import type { Feature } from "../../shell/features";
import { AddSites, NewProject } from "./PasteAddresses";
import { SourceScreen } from "./SourceScreen";
import "./sources.css";

export default {
  pageSetTabs: [{ path: "source", title: "Source", order: 15, Screen: SourceScreen }],
  slots: { newProject: NewProject, addSites: AddSites },
} satisfies Feature;
