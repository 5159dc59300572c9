import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadPolicy } from "@lancegc/policies";
import { bytesOnDisk, filesOnDisk, lance13, openTable, readEveryVersion } from "@lancegc/testing";
import { makeHistoryTable, makeUnverifiedTable, readBack } from "@lancegc/workloads";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import {
  bytesIn,
  eventually,
  findChromium,
  launch,
  panel,
  seriousViolations,
  settled,
  stat,
  visit,
} from "./browser.ts";
import { scratchLake, serve, tableId } from "./server.ts";

const chromium = findChromium("the dashboard's browser tests (journey)");
const sum = (sizes) => sizes.reduce((total, size) => total + size, 0);

describe.skipIf(!chromium)("a server that collects", () => {
  let scratch, server, browser;
  const onDisk = (uri) => bytesOnDisk(uri, { own: true });

  beforeAll(async () => {
    scratch = scratchLake();
    await makeUnverifiedTable(lance13, scratch.uri("memories"), { rounds: 5 });
    await makeHistoryTable(lance13, scratch.uri("articles"), { rounds: 2 });
    server = await serve(scratch, ["--collect"]);
    browser = await launch(chromium);
    // Each table's first scheduled pass frees nothing under the default policy, but writes the ledger.
    const passCount = async () => (await (await fetch(`${server.url}api/v1/runs?status=ok`)).json()).total;
    await vi.waitUntil(async () => (await passCount()) === 2, { timeout: 120_000 });
  });
  afterAll(async () => {
    await browser?.close();
    await server?.stop();
    scratch?.remove();
  });

  test("a bloated table is followed from overview to finding to comparison to collection, and every figure is the disk's", async () => {
    const uri = scratch.uri("memories");
    const before = filesOnDisk(uri);
    const contents = await readBack(lance13, uri);
    const versionCount = (await (await openTable(uri)).listVersions()).length;
    const neighbour = filesOnDisk(scratch.uri("articles"));

    const page = await visit(browser, server.link);
    await eventually(() => bytesIn(stat(page, "Footprint"))).toBe(onDisk(scratch.lake));
    expect(page.url()).not.toContain(server.token);
    const worst = panel(page, "Tables").locator("tbody tr").first();
    expect(await worst.getByRole("link").first().textContent()).toBe("memories");
    await eventually(() => bytesIn(worst.locator("td").nth(1))).toBe(onDisk(uri));
    const deadBytes = await bytesIn(worst.locator("td").first());

    await worst.getByRole("link", { name: "Lost commits" }).click();
    const finding = panel(page, "Findings").getByRole("listitem").filter({ hasText: "Lost commits" });
    const legend = (name) => panel(page, "Footprint over time").getByRole("button", { name });
    const unverifiedBytes = await bytesIn(finding);
    expect(unverifiedBytes).toBeGreaterThan(0);
    expect(await bytesIn(legend(/^Unverified/))).toBe(unverifiedBytes);
    expect(await stat(page, "Versions").textContent()).toBe(String(versionCount));
    await page.getByRole("button", { name: "By kind" }).click();
    expect(await bytesIn(legend(/^Index/))).toBe(bytesOnDisk(join(uri, "_indices")));

    await page.getByLabel("Filter by state").selectOption("unverified");
    const largest = panel(page, "Files").locator("tbody tr").first();
    await eventually(() => largest.innerText()).toMatch(/Unverified[^]*Free\s+in 7d/);
    const lostPath = await largest.locator("code").textContent();
    expect(await bytesIn(largest)).toBe(before.get(lostPath));

    await finding.getByRole("link", { name: /Compare with/ }).click();
    const frees = (side) =>
      bytesIn(
        page
          .getByRole("row", { name: /^Frees/ })
          .getByRole("cell")
          .nth(side),
      );
    await eventually(() => frees(1)).toBe(unverifiedBytes);
    expect(await frees(0)).toBe(0);
    expect(await panel(page, "Differing files").textContent()).toContain(lostPath);
    await panel(page, /Candidate/)
      .getByLabel("Window")
      .fill("0s");
    await eventually(() => frees(1)).toBe(deadBytes);

    await page.getByRole("link", { name: "Collect with B" }).click();
    expect(await bytesIn(stat(page, "Frees"))).toBe(deadBytes);
    const plannedCount = Number(await stat(page, "Deletes").textContent());
    await page.getByRole("button", { name: /^Collect/ }).click();
    const confirm = page.getByRole("dialog").getByRole("button", { name: /^Delete/ });
    expect(await confirm.isDisabled()).toBe(true);
    expect(await seriousViolations(page)).toEqual([]);
    expect(filesOnDisk(uri)).toEqual(before);
    await page.getByRole("dialog").getByRole("checkbox").check();
    // Recorded in the page, because a loaded machine can look too late to see it.
    await page.evaluate(() => {
      const observer = new MutationObserver(
        () => (window.sawProgress ||= !!document.querySelector("[role=progressbar]")),
      );
      observer.observe(document.body, { childList: true, subtree: true });
    });
    await confirm.click();

    const freedBytes = await bytesIn(stat(page, "Freed"));
    const after = filesOnDisk(uri);
    const gone = [...before].filter(([path]) => !after.has(path));
    expect(await page.evaluate(() => window.sawProgress)).toBe(true);
    expect(freedBytes).toBe(sum(gone.map(([, size]) => size)));
    expect(freedBytes).toBe(deadBytes);
    expect(gone).toHaveLength(plannedCount);
    expect(await stat(page, "Versions expired").textContent()).toBe(String(versionCount - 1));
    expect(await readBack(lance13, uri)).toEqual(contents);
    expect((await readEveryVersion(uri)).size).toBe(1);
    expect(filesOnDisk(scratch.uri("articles"))).toEqual(neighbour);
    expect(await seriousViolations(page)).toEqual([]);

    await page.getByRole("link", { name: "See the table" }).click();
    await eventually(() => bytesIn(stat(page, "Footprint"))).toBe(onDisk(uri));
    expect(await bytesIn(stat(page, "Dead"))).toBe(0);
    await panel(page, "Footprint over time").getByText("Collection", { exact: true }).waitFor();
    await panel(page, "Index generations")
      .getByRole("img", { name: /Freed by/ })
      .first()
      .waitFor();

    await page.getByRole("link", { name: "Its runs" }).click();
    const run = page.getByRole("row").filter({ hasText: "By hand" });
    expect(await bytesIn(run)).toBe(freedBytes);
    expect(await run.textContent()).toContain("single-writer-edited");
  });

  test("an edited policy survives in the address, and downloads as a file that lancegc reads", async () => {
    const page = await visit(browser, server.link);
    await page.goto(`${server.url}#/compare?table=${await tableId(server, "articles")}&b=default`);
    const candidate = panel(page, /Candidate/);
    await candidate.getByLabel("Window").fill("soon");
    await page
      .getByRole("alert")
      .filter({ hasText: /"soon" is not a duration/ })
      .waitFor();
    await candidate.getByLabel("Window").fill("0s");
    await candidate.getByRole("button", { name: "Add Keep last versions" }).click();
    await candidate.getByLabel("Count").fill("3");
    await candidate.getByRole("button", { name: "Remove Age threshold" }).click();
    await candidate.getByLabel("Name").fill("last three");

    await page.reload();
    const versionCount = (await (await openTable(scratch.uri("articles"))).listVersions()).length;
    const expires = page.getByRole("row", { name: /^Expires versions/ }).getByRole("cell");
    await eventually(() => expires.allTextContents()).toEqual(["0", String(versionCount - 3)]);

    const downloading = page.waitForEvent("download");
    await candidate.getByRole("button", { name: "Download" }).click();
    const download = await downloading;
    const path = join(scratch.folder, download.suggestedFilename());
    await download.saveAs(path);
    expect(path).toMatch(/last-three\.json$/);
    expect(JSON.parse(readFileSync(path, "utf8")).format).toBe(1);
    expect((await loadPolicy(path)).spec.rules).toEqual([
      { rule: "retainFor", window: "0s" },
      { rule: "removalLedger" },
      { rule: "keepLast", count: 3 },
    ]);
  });

  test("without the token everything can be seen and nothing started, until it is entered", async () => {
    const id = await tableId(server, "articles");
    const page = await visit(browser, `${server.url}#/tables/${id}`);
    await eventually(() => bytesIn(stat(page, "Footprint"))).toBe(onDisk(scratch.uri("articles")));
    await page.getByRole("link", { name: "Collect…" }).click();
    await page.getByText("Collecting needs the server's token").waitFor();
    expect(await page.getByRole("button", { name: /^Collect/ }).count()).toBe(0);

    await page.getByRole("button", { name: "Enter token" }).click();
    await page.getByLabel("Token", { exact: true }).fill("not-the-token");
    await page.keyboard.press("Enter");
    await page.getByRole("alert").filter({ hasText: "does not accept this token" }).waitFor();
    expect(await seriousViolations(page)).toEqual([]);
    await page.getByLabel("Token", { exact: true }).fill(server.token);
    await page.keyboard.press("Enter");
    await panel(page, "Plan for articles").waitFor();

    await page.getByRole("button", { name: "Forget the token" }).click();
    await page.reload();
    await page.getByText("Collecting needs the server's token").waitFor();
  });

  test("a damaged policy in a link is never replaced by another, and a cancelled confirmation deletes nothing", async () => {
    const before = filesOnDisk(scratch.uri("articles"));
    const policy = JSON.stringify({ name: "all", rules: [{ rule: "retainFor", window: "0s" }] });
    const id = await tableId(server, "articles");
    const link = (text) => `${server.url}#/collect?table=${id}&policy=${encodeURIComponent(text)}`;
    const page = await visit(browser, server.link);
    await page.goto(link(policy.slice(0, -5)));
    await page.getByText("The policy in this link is damaged").waitFor();
    expect(await page.getByRole("button", { name: /^Collect/ }).count()).toBe(0);

    await page.goto(link(policy));
    await page.getByRole("button", { name: /^Collect/ }).click();
    await page.getByRole("dialog").getByRole("checkbox").check();
    await page.keyboard.press("Escape");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await page.getByRole("link", { name: "Runs" }).click();
    await page.getByLabel("Table", { exact: true }).selectOption({ label: "articles" });
    await settled(page);
    await eventually(() => page.locator("tbody tr").allTextContents()).toEqual([
      expect.stringContaining("On schedule"),
    ]);
    expect(filesOnDisk(scratch.uri("articles"))).toEqual(before);
  });
});
