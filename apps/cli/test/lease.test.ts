import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { breakLease, listLeases } from "@lancegc/core";
import { lancegc, readEveryVersion, scratchDirectory, startLancegc, startProgram } from "@lancegc/testing";
import { describe, expect, it } from "vitest";
import { AT_ONCE, EVERYTHING, json, python, tableWithHistory } from "./arrange.ts";

const PATIENT = { timeout: 60_000 };
const node = (code) => ["--", process.execPath, "-e", code];
const UNTIL_INPUT_ENDS = 'console.log("held", process.env.LANCEGC_READ_VERSION); process.stdin.resume();';

async function holding(started) {
  await expect.poll(() => started.output.stdout, PATIENT).toContain("held");
  return started;
}

describe("lease run", () => {
  it("holds a write lease while the program runs, and passes on its arguments and status", async () => {
    const { uri } = await tableWithHistory();
    const program = [
      ...node(`${UNTIL_INPUT_ENDS} process.exitCode = process.argv.length`),
      "--",
      "--ttl",
      "a b",
    ];
    const { child, finished } = await holding(
      startLancegc(["lease", "run", uri, "--owner", "nightly", ...program]),
    );
    expect((await json(["lease", "list", uri])).table.leases).toMatchObject([
      { kind: "write", owner: "nightly", ttlSeconds: 3600 },
    ]);
    expect((await lancegc(["lease", "list", uri])).stdout).toMatch(/^t +[\w-]{36} +write .* nightly$/m);
    child.stdin.end();
    expect((await finished).status).toBe(3);
    expect(await listLeases(uri)).toEqual([]);
  });

  it("a read lease keeps its version and all later ones from --retain 0s", async () => {
    const { uri } = await tableWithHistory();
    const { output } = await holding(
      startLancegc(["lease", "run", uri, "--read", "--version", "2", ...node(UNTIL_INPUT_ENDS)]),
    );
    expect(output.stdout).toBe("held 2\n");
    await lancegc(["collect", uri, ...EVERYTHING, ...AT_ONCE]);
    expect([...(await readEveryVersion(uri)).keys()]).toEqual([2, 3, 4]);
  });

  it("passes SIGTERM on, and keeps the lease until the program has ended", async () => {
    const { uri } = await tableWithHistory();
    const program = node(`process.on("SIGTERM", () => console.log("finishing")); ${UNTIL_INPUT_ENDS}`);
    const { child, output, finished } = await holding(startLancegc(["lease", "run", uri, ...program]));
    child.kill("SIGTERM");
    await expect.poll(() => output.stdout, PATIENT).toContain("finishing");
    expect(await listLeases(uri)).toHaveLength(1);
    child.stdin.end();
    expect((await finished).status).toBe(0);
    expect(await listLeases(uri)).toEqual([]);
  });

  it("stops the program and fails once its lease is broken", async () => {
    const { uri } = await tableWithHistory();
    const { finished } = await holding(
      startLancegc(["lease", "run", uri, "--ttl", "4s", ...node(UNTIL_INPUT_ENDS)]),
    );
    const [{ id }] = await listLeases(uri);
    expect((await lancegc(["lease", "break", uri, id])).status).toBe(0);
    expect(await finished).toMatchObject({ status: 1, stderr: expect.stringContaining("did not protect") });
    expect(await lancegc(["lease", "break", uri, id])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("has no lease"),
    });
  });

  it("reports a killed or absent program as a shell does, and runs nothing without a lease", async () => {
    const { uri, database } = await tableWithHistory();
    const run = (...args) => lancegc(["lease", "run", ...args]);
    expect((await run(uri, ...node('process.kill(process.pid, "SIGKILL")'))).status).toBe(137);
    expect(await run(uri, "--", join(database, "absent"))).toMatchObject({
      status: 127,
      stderr: expect.stringContaining("not found"),
    });
    const speak = node('console.log("ran")');
    for (const args of [
      [join(database, "absent.lance"), ...speak],
      [database, ...speak],
      [uri, "--version", "2", ...speak],
      [uri, "echo", "ran"],
    ]) {
      expect(await run(...args)).toMatchObject({ status: 2, stdout: "" });
    }
    expect(await run(uri, "--read", "--version", "99", ...speak)).toMatchObject({ status: 1, stdout: "" });
    expect(readdirSync(database)).toEqual(["t.lance"]);
    expect(await listLeases(uri)).toEqual([]);
  });
});

describe.skipIf(!python)("the Python context manager in docs/leases.md", () => {
  const page = readFileSync(join(import.meta.dirname, "../../../docs/leases.md"), "utf8");
  function start(uri, lease, body = "sys.stdin.read()") {
    const script = join(scratchDirectory(), "writer.py");
    const use = `import sys\ntable = sys.argv[1]\nwith ${lease} as lost:\n    print("held", flush=True)\n    ${body}\n`;
    writeFileSync(script, /```python\n(.*?)```/s.exec(page)[1] + use);
    return startProgram(python, [script, uri]);
  }

  it("a write lease holds back a collection, is renewed, and ends with its block", async () => {
    const { uri } = await tableWithHistory();
    const { child, finished } = await holding(start(uri, "write_lease(table, ttl_seconds=8)"));
    const [lease] = await listLeases(uri);
    expect(lease).toMatchObject({ kind: "write", ttlSeconds: 8, owner: expect.stringMatching(/:\d+$/) });
    expect(
      (await json(["collect", uri, ...EVERYTHING, ...AT_ONCE, "--wait", "10ms"])).table.expiredVersionCount,
    ).toBe(0);
    await expect
      .poll(async () => (await listLeases(uri))[0].renewedAtMs, PATIENT)
      .toBeGreaterThan(lease.renewedAtMs);
    child.stdin.end();
    expect(await finished).toMatchObject({ status: 0, stderr: "" });
    expect(await listLeases(uri)).toEqual([]);
  });

  it("a read lease pins its version, and fails on one that is gone", async () => {
    const { uri } = await tableWithHistory();
    await holding(start(uri, "read_lease(table, 3)"));
    await lancegc(["collect", uri, ...EVERYTHING, ...AT_ONCE]);
    expect([...(await readEveryVersion(uri)).keys()]).toEqual([3, 4]);
    expect(await start(uri, "read_lease(table, 2)").finished).toMatchObject({
      stdout: "",
      stderr: expect.stringContaining("has no version 2"),
    });
    expect(await listLeases(uri)).toHaveLength(1);
  });

  it("a broken lease is noticed, raises, and never comes back", async () => {
    const { uri } = await tableWithHistory();
    const body = 'lost.wait(); print(os.listdir(table + "/_lancegc/leases"))';
    const { finished } = await holding(start(uri, "write_lease(table, ttl_seconds=4)", body));
    await breakLease(uri, (await listLeases(uri))[0].id);
    expect(await finished).toEqual({
      status: 1,
      stdout: "held\n[]\n",
      stderr: expect.stringContaining("LeaseLost"),
    });
  });

  it("a lease that lapsed while its holder was suspended raises", async () => {
    const { uri } = await tableWithHistory();
    const { child, finished } = await holding(start(uri, "write_lease(table, ttl_seconds=1)"));
    child.kill("SIGSTOP");
    await expect.poll(async () => (await listLeases(uri))[0].lapsed, PATIENT).toBe(true);
    child.kill("SIGCONT");
    child.stdin.end();
    expect(await finished).toMatchObject({ status: 1, stderr: expect.stringContaining("LeaseLost") });
  });

  it("an error in the block ends the lease and comes through", async () => {
    const { uri } = await tableWithHistory();
    expect((await start(uri, "write_lease(table)", "1 / 0").finished).stderr).toMatch(
      /ZeroDivisionError[^\n]*\n$/,
    );
    expect(await listLeases(uri)).toEqual([]);
  });

  it("makes no phantom table", async () => {
    const [absent, empty] = ["absent.lance", "empty.lance"].map((name) => join(scratchDirectory(), name));
    mkdirSync(join(empty, "_versions"), { recursive: true });
    for (const uri of [absent, empty]) {
      expect(await start(uri, "write_lease(table)").finished).toMatchObject({ status: 1, stdout: "" });
    }
    expect(existsSync(absent)).toBe(false);
    expect(readdirSync(empty)).toEqual(["_versions"]);
  });
});
