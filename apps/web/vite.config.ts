import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses, with routes in the fragment, let the server sit under any path prefix.
  base: "./",
  // The server's content security policy allows no data: addresses.
  build: { assetsInlineLimit: 0, modulePreload: { polyfill: false } },
});
