import { defineConfig } from "vitest/config";

// Apart from `npm test`, as it needs the registry and takes minutes.
export default defineConfig({
  test: {
    root: import.meta.dirname,
    include: ["install/*.check.ts"],
    globalSetup: "install/pack-once.ts",
    testTimeout: 900_000,
    hookTimeout: 900_000,
    reporters: "verbose",
    env: { AWS_EC2_METADATA_DISABLED: "true", LANCEDB_LOG: "error" },
  },
});
