// A user's Hono app with the lancegc app mounted in it. Arguments: a database and a data folder.
import { setTimeout as sleep } from "node:timers/promises";
import { createApp } from "@lancegc/api";
import { Hono } from "hono";

const lancegc = await createApp({ roots: [process.argv[2]!], dataDir: process.argv[3]! });
const host = new Hono().route("/ops/lancegc", lancegc.app);
const headers = { Authorization: `Bearer ${lancegc.token}` };

// Only a worker process can have measured the table.
let tables = "";
while (!/"live":[1-9]/.test(tables)) {
  await sleep(100);
  tables = await (await host.request("/ops/lancegc/api/v1/tables", { headers })).text();
}
await lancegc.close();
console.log(tables);
