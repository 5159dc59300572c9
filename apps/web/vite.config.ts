import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses, with routes in the fragment, let the server sit under any path prefix.
  base: "./",
  build: {
    // The server's content security policy allows no data: addresses.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    license: { fileName: "licenses.txt" },
    // "use client" in React libraries means nothing to a page that is rendered only in the browser.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  // For `pnpm dev`, beside a `lancegc serve` whose address is in LANCEGC_URL.
  server: { proxy: process.env.LANCEGC_URL ? { "/api/v1": { target: process.env.LANCEGC_URL } } : {} },
});
