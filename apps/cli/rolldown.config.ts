import { cpSync } from "node:fs";
import { defineConfig } from "rolldown";
import { licenses } from "./build/licenses.ts";
import { ownZodForCore } from "./build/own-zod-for-core.ts";

export default defineConfig({
  input: { main: "src/main.ts", "server-worker": "../api/src/server-worker.ts" },
  platform: "node",
  // Both entries run when they are imported, so neither may double as a home for shared code.
  preserveEntrySignatures: "strict",
  external: [
    // LanceDB's binaries, which the root package installs, and an embedding provider that nothing uses.
    /^@lancedb\/lancedb-/,
    /^\.\/lancedb\..*\.(?:node|cjs)$/,
    "openai",
    // Bundled, the older engine would load the newer one's binary.
    "lancedb-0.31",
  ],
  // LanceDB loads another such provider through eval.
  checks: { eval: false },
  transform: { target: "node20.3" },
  output: {
    dir: "dist",
    cleanDir: true,
    // Chunks stay beside main.js, so that `./web` and `./server-worker.js` mean the same from each of them.
    chunkFileNames: "[name]-[hash].js",
    comments: false,
    // Every file costs start-up time, so all that the everyday commands need is in one.
    codeSplitting: {
      groups: [
        {
          name: "everyday",
          test: /cli[\\/]src[\\/](?:commands[\\/](?:inspect|plan|collect)|frame[\\/]cli)\.ts$/,
        },
      ],
    },
  },
  plugins: [
    ownZodForCore(),
    licenses(),
    { name: "dashboard", writeBundle: () => cpSync("../web/dist", "dist/web", { recursive: true }) },
  ],
});
