import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchDirectory } from "@lancegc/testing";
import { onTestFinished, vi } from "vitest";
import { startServer, type ServerOptions } from "../src/index.ts";

export const TOKEN = "the-test-token";
export const EXPIRE_ALL = { name: "expire-all", rules: [{ rule: "retainFor" as const, window: "0s" }] };

/** Retries until `check` stops throwing or returning something falsy. */
export function until<T>(check: () => Promise<T> | T) {
  const attempt = async () => {
    const value = await check();
    if (!value) throw new Error(`Still false: ${check.toString()}`);
    return value;
  };
  return vi.waitFor(attempt, { timeout: 120_000, interval: 100 });
}

export function clientOf(url: string) {
  const send = (path: string, init: RequestInit = {}) =>
    fetch(`${url}/api/v1/${path}`, {
      headers: { Authorization: `Bearer ${TOKEN}`, ...(init.body && { "Content-Type": "application/json" }) },
      ...init,
    });
  const get = async (path: string) => (await send(path)).json();
  const tables = async () => (await get("tables")).tables;
  return {
    send,
    get,
    tables,
    async post(path: string, body?: unknown) {
      const response = await send(path, { method: "POST", body: JSON.stringify(body) });
      return { status: response.status, body: await response.json() };
    },
    metrics: async () => (await fetch(`${url}/metrics`)).text(),
    /** The table once it has had a success or a failure, and `isReady`. */
    table: (name: string, isReady = (table) => table.lastSuccessAtMs || table.reason) =>
      until(async () =>
        (await tables()).find((each) => [each.name, each.uri].includes(name) && isReady(each)),
      ),
    endedRun: (id: number) =>
      until(async () => {
        const run = await get(`runs/${id}`);
        return run.status !== "running" && run;
      }),
  };
}

/** A real server on a free port, which stops when the test ends. */
export async function serverOn(roots: string[], options: ServerOptions = {}) {
  const logged: string[] = [];
  const log = { write: (line: string) => void logged.push(line) };
  const dataDir = options.dataDir ?? scratchDirectory();
  const server = await startServer({ roots, dataDir, port: 0, token: TOKEN, grace: "0s", log, ...options });
  onTestFinished(() => server.close());
  return { ...server, ...clientOf(server.url), logged };
}

/** A policy file with one custom rule, whose `judgeVersion` has this body. */
export function customPolicy(name: string, body: string): string {
  const directory = join(scratchDirectory(), name);
  mkdirSync(directory);
  writeFileSync(
    join(directory, "rule.mjs"),
    `export default { name: "${name}", assumption: "None.", judgeVersion() { ${body} } };`,
  );
  writeFileSync(
    join(directory, "policy.yaml"),
    `name: ${name}\nrules:\n  - rule: custom\n    module: ./rule.mjs\n`,
  );
  return join(directory, "policy.yaml");
}
