import { cpSync, existsSync } from "node:fs";
import { defineConfig } from "rolldown";

const serverWorker = "../api/src/server-worker.ts";

export default defineConfig({
  input: { main: "src/main.ts", ...(existsSync(serverWorker) && { "server-worker": serverWorker }) },
  platform: "node",
  external: [/^@lancedb\//, "lancedb-0.31", "apache-arrow"],
  transform: { target: "node20.3" },
  // Chunks stay beside main.js, so that `./web` means the same from each of them.
  output: { dir: "dist", cleanDir: true, chunkFileNames: "[name]-[hash].js" },
  plugins: [
    {
      name: "dashboard",
      writeBundle() {
        if (existsSync("../web/dist")) cpSync("../web/dist", "dist/web", { recursive: true });
      },
    },
  ],
});
