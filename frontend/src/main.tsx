import "./styles/index.css";
import "./kit/kit.css";
import "./shell/shell.css";
import { render } from "preact";
import { App } from "./App";

import { applyTheme, savedTheme } from "./shell/theme";

applyTheme(savedTheme());

// A browser would leave the workspace to show a file that missed the drop zone.
for (const type of ["dragenter", "dragover", "drop"] as const) {
  addEventListener(type, (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
}

const root = document.getElementById("workspace");
if (root) render(<App />, root);
