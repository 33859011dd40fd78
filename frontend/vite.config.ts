import { defineConfig } from "vite";

// The bundle is committed, so its files keep their names from build to build.
export default defineConfig({
  build: {
    outDir: "../static/bundle",
    emptyOutDir: true,
    target: "es2023",
    cssCodeSplit: false,
    modulePreload: false,
    rollupOptions: {
      input: "src/main.tsx",
      output: { entryFileNames: "workspace.js", assetFileNames: "workspace[extname]" },
    },
  },
});
