import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { bytesOnDisk, lance13, rowsFrom } from "@lancegc/testing";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import {
  bytesIn,
  eventually,
  findChromium,
  launch,
  panel,
  seriousViolations,
  stat,
  visit,
} from "./browser.ts";
import { scratchLake, serve } from "./server.ts";

const chromium = findChromium("the dashboard's browser tests (live updates)");

describe.skipIf(!chromium)("a server that only watches", () => {
  let browser;
  beforeAll(async () => {
    browser = await launch(chromium);
  });
  afterAll(() => browser?.close());

  async function emptyLake() {
    const scratch = scratchLake();
    mkdirSync(scratch.lake);
    onTestFinished(scratch.remove);
    const start = async (flags) => {
      const server = await serve(scratch, flags);
      onTestFinished(server.stop);
      return server;
    };
    return { ...scratch, start, db: await lance13.connect(scratch.lake) };
  }

  test("an open page follows a table that is created, written and dropped, across a restart of the server", async () => {
    const { lake, uri, start, db } = await emptyLake();
    const first = await start();
    const page = await visit(browser, first.link);
    await page.getByText("No tables yet").waitFor();

    const table = await db.createTable("fresh", rowsFrom(0, 10));
    await eventually(() => bytesIn(stat(page, "Footprint"))).toBe(bytesOnDisk(lake));
    await first.stop();
    await page.getByText("The connection to the server is lost").waitFor();
    expect(await bytesIn(stat(page, "Footprint"))).toBe(bytesOnDisk(lake));

    await table.add(rowsFrom(10, 1000));
    await start(["--port", new URL(first.url).port]);
    await eventually(() => bytesIn(stat(page, "Footprint"))).toBe(bytesOnDisk(lake));
    // The new server generated a new token.
    await page.getByRole("button", { name: "Read-only" }).waitFor();

    await page.getByRole("link", { name: "fresh" }).click();
    await panel(page, "Files").waitFor();
    rmSync(uri("fresh"), { recursive: true });
    await page.getByText("There is no such table").waitFor();
  });

  test("a server that others can reach shows nothing without the token, which a pasted link provides", async () => {
    const { start, db } = await emptyLake();
    await db.createTable("private", rowsFrom(0, 10));
    const { url: address, token } = await start(["--allow-host", "dashboard.example"]);
    const page = await visit(browser, `${address}#token=wrong`);
    await page.getByRole("heading", { name: "This server needs its token" }).waitFor();
    expect(await page.locator("body").textContent()).not.toContain("private");
    expect(await seriousViolations(page)).toEqual([]);

    await page.goto(`${address}#token=${token}`);
    await page.getByRole("link", { name: "private" }).waitFor();
    await page.getByRole("status").filter({ hasText: "Connected" }).waitFor();
    expect(page.url()).toBe(`${address}#/`);
  });

  test("behind a proxy, under a path prefix, a plan can be previewed but not applied", async () => {
    const { start, db } = await emptyLake();
    await (await db.createTable("t", rowsFrom(0, 10))).add(rowsFrom(10, 10), { mode: "overwrite" });
    const server = await start(["--retain", "0s"]);
    const proxy = createServer((incoming, answer) => {
      const { method, headers, url } = incoming;
      const onward = request(server.url + url.slice("/ops/lancegc/".length), { method, headers }, (reply) => {
        reply.pipe(answer.writeHead(reply.statusCode, reply.headers));
      });
      incoming.pipe(onward.on("error", () => answer.destroy()));
      answer.on("close", () => onward.destroy());
    }).listen(0, "127.0.0.1");
    await once(proxy, "listening");
    onTestFinished(() => proxy.close().closeAllConnections());

    const page = await visit(
      browser,
      `http://127.0.0.1:${proxy.address().port}/ops/lancegc/#token=${server.token}`,
    );
    await page.getByRole("status").filter({ hasText: "Connected" }).waitFor();
    await page.getByRole("link", { name: "Collect" }).click();
    await page.getByText("This server only watches").waitFor();
    expect(await bytesIn(stat(page, "Frees"))).toBeGreaterThan(0);
    expect(await page.getByRole("button", { name: /^Collect/ }).isDisabled()).toBe(true);
  });
});
