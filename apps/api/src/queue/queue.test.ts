import { readdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { filesOnDisk, openTable, readIds, rowsFrom, scratchDirectory } from "@lancegc/testing";
import { expect, test } from "vitest";
import { customPolicy, EXPIRE_ALL, serverOn, until } from "../../test/harness.ts";
import {
  bloatedTables,
  describeOnPostgres,
  expectWhole,
  relayTo,
  workerOn,
} from "../../test/queue-harness.ts";
import { tableIdOf } from "../history/table-records.ts";

const dataFileCount = (uri) => readdirSync(join(uri, "data")).length;
const problemsOf = async (server) => (await server.get("health")).problems.map(({ code }) => code);
const runWhere = (server, isIt) => until(async () => (await server.get("runs")).runs.find(isIt));
const collecting = (queue) => ({ queue, collect: true, policy: EXPIRE_ALL, workerTimeout: "10s" });

describeOnPostgres("a server with a queue", (postgres) => {
  test("shows its backlog until a worker comes, who then collects", async () => {
    const { database, uri } = await bloatedTables(2);
    const [queue, trashDir] = [postgres().newDatabase(), scratchDirectory()];
    const policy = customPolicy("mine", "return { verdict: 'release', reason: 'mine says so' }");
    const both = { queue, maintain: true, trash: "1d", trashDir, policy };
    const server = await serverOn([database], both);

    await until(async () => (await server.get("queue")).queue.waitingCount === 1);
    expect(await server.get("health")).toMatchObject({
      status: "unhealthy",
      problems: [{ code: "no-worker" }],
      queue: { isReachable: true, workerCount: 0, waitingCount: 1, runningCount: 0 },
    });
    expect(await server.metrics()).toContain('lancegc_queue_jobs{state="waiting"} 1');
    expect((await server.post(`tables/${tableIdOf(uri)}/samples`)).status).toBe(503);
    const stored = postgres().sql(queue, "SELECT data FROM lancegc.job");
    expect(JSON.parse(stored)).toMatchObject({ format: 1, kind: "collect", table: uri });
    expect(stored).not.toMatch(/rule\.mjs|policy\.yaml/);

    const worker = await workerOn([database], both);
    const collected = await runWhere(server, ({ status }) => status === "ok");
    expect(collected).toMatchObject({
      job: { worker: worker.name, attemptCount: 1 },
      report: { expiredVersionCount: 2, trashed: { directory: trashDir } },
    });
    expect(dataFileCount(uri)).toBe(1);
    await until(async () => (await server.get("health")).status === "ok");
    expect(await server.metrics()).toContain("lancegc_queue_workers 1");
    expect((await server.get("queue")).queue.workers).toMatchObject([{ roots: [database], maintains: true }]);

    await expectWhole(uri);
    const left = "SELECT (SELECT count(*) FROM lancegc.job) + (SELECT count(*) FROM lancegc.message_1)";
    await until(() => postgres().sql(queue, left) === "0");
  });

  test("a confirmed plan, undo or maintenance can run twice, and its run says what both did", async () => {
    const { database, table, uri } = await bloatedTables(2);
    const both = { queue: postgres().newDatabase(), maintain: true };
    const server = await serverOn([database], { ...both, trash: "1d" });
    await workerOn([database], both);
    const { id } = await server.table("t");
    // As if each first worker had died just before it could complete its job.
    postgres().sql(
      both.queue,
      `CREATE FUNCTION again() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.state = 'retry'; RETURN NEW; END $$;
       CREATE TRIGGER again BEFORE UPDATE ON lancegc.job FOR EACH ROW
       WHEN (NEW.state = 'completed' AND NEW.retry_count = 0) EXECUTE FUNCTION again()`,
    );
    const confirm = async (kind, body = {}) => {
      const plan = await server.post(`tables/${id}/${kind}`, body);
      expect(plan.body).not.toHaveProperty("error");
      const run = await server.endedRun((await server.post(`plans/${plan.body.id}/apply`)).body.id);
      expect(run).toMatchObject({ status: "ok", job: { attemptCount: 2 }, shortfall: [] });
      return run;
    };

    const collected = await confirm("plans", { policy: EXPIRE_ALL });
    expect(collected.report).toMatchObject({ expiredVersionCount: 2, trashed: collected.planned.files });
    expect(dataFileCount(uri)).toBe(1);
    const undone = await confirm("undo-plans", { pass: collected.report.pass });
    expect(undone.report).toMatchObject({
      restoredVersionCount: 2,
      restoredFromTrash: collected.planned.files,
    });
    expect(dataFileCount(uri)).toBe(3);
    await expectWhole(uri);

    for (let row = 10; row < 25; row++) await table.add(rowsFrom(row, 1));
    const { maintenance } = await confirm("maintenance-plans");
    expect(maintenance).toMatchObject({ actions: [{ kind: "compact" }], after: { fragmentCount: 1 } });
    const reopened = await openTable(uri);
    expect(maintenance.commits.at(-1).version).toBe(await reopened.version());
    expect(await readIds(reopened)).toEqual(rowsFrom(0, 25).map((row) => row.id));
  });

  test("a worker that is cut off stops deleting before its job goes to another, and the run counts both", async () => {
    const { database, uri } = await bloatedTables(14);
    const before = filesOnDisk(uri);
    const queue = postgres().newDatabase();
    const relay = await relayTo(queue);
    const server = await serverOn([database], { ...collecting(queue), grace: "1ms" });
    const slow = join(scratchDirectory(), "slow.json");
    writeFileSync(slow, JSON.stringify({ deleteRate: 1 }));
    const first = await workerOn([database], {
      queue: relay.url,
      collect: true,
      config: slow,
      concurrency: 1,
    });
    await until(() => dataFileCount(uri) < 15);
    relay.cut();

    await until(() => first.logged.some((line) => line.includes("job given back")));
    expect(postgres().sql(queue, "SELECT state, retry_count FROM lancegc.job")).toBe("active|0");
    const leftCount = dataFileCount(uri);
    expect(leftCount).toBeGreaterThan(1);
    await until(() => postgres().sql(queue, "SELECT state FROM lancegc.job") === "retry");
    expect(dataFileCount(uri)).toBe(leftCount);

    await workerOn([database], { queue, collect: true });
    const run = await runWhere(server, ({ status }) => status !== "running");
    relay.mend();
    expect(run).toMatchObject({
      status: "ok",
      job: { attemptCount: 2 },
      report: { expiredVersionCount: 14 },
    });
    expect(run.passes).toHaveLength(2);
    expect(run.report.freed.fileCount).toBe(before.size - filesOnDisk(uri).size);
    expect(dataFileCount(uri)).toBe(1);
    await expectWhole(uri);
  });

  test("a job goes to the worker that may take it, and one that none may take is shown and then fails", async () => {
    const { database, uris } = await bloatedTables(1, "b", "nobodys");
    const queue = postgres().newDatabase();
    const server = await serverOn([database], collecting(queue));
    const others = [{ match: "!t", collect: false }];
    await workerOn([database], { queue, collect: true, tables: others });
    await workerOn([uris[1]], { queue, collect: true });

    await until(async () => uris.map(dataFileCount).join() === "1,1,2");
    const problem = await until(async () =>
      (await server.get("health")).problems.find(({ code }) => code === "job-refused"),
    );
    expect(problem.message).toMatch(/No worker may collect \S+nobodys.lance\. /);
    expect(problem.message).toContain("exempts this table from collection");
    expect(problem.message).toContain("no such table below its roots");
    expect(await server.metrics()).toContain("lancegc_queue_refused_jobs 1");

    expect((await server.table("nobodys")).health.trouble).toMatchObject({ code: "job-refused" });
    expect(dataFileCount(uris[2])).toBe(2);
  });

  test("a table has one job at a time, even from two servers, and a server that stops stops its job", async () => {
    const { database, uri } = await bloatedTables(2);
    const queue = postgres().newDatabase();
    const dataDir = scratchDirectory();
    const first = await serverOn([database], { ...collecting(queue), grace: "60s", dataDir });
    await workerOn([database], { queue, collect: true });
    await runWhere(first, ({ progress }) => progress?.phase === "grace");

    const second = await serverOn([database], collecting(queue));
    await until(async () => (await second.get("queue")).queue.waitingCount === 1);
    await sleep(1500);
    expect((await second.get("runs")).total).toBe(0);
    expect(dataFileCount(uri)).toBe(3);

    await first.close();
    expect((await runWhere(second, ({ status }) => status !== "running")).status).toBe("ok");
    await expectWhole(uri);
    const restarted = await serverOn([database], { dataDir });
    expect((await restarted.get("runs")).runs).toMatchObject([
      { status: "interrupted", job: { attemptCount: 1 } },
    ]);
  });

  test("a job that outlives its server is stopped if the next one may not delete", async () => {
    const { database, uri } = await bloatedTables(1);
    const [queue, dataDir] = [postgres().newDatabase(), scratchDirectory()];
    const relay = await relayTo(queue);
    const first = await serverOn([database], { ...collecting(relay.url), dataDir });
    await until(() => postgres().sql(queue, "SELECT count(*) FROM lancegc.job") === "1");
    relay.refuse();
    await until(async () => (await problemsOf(first)).includes("queue-unreachable"));
    await first.close();

    const second = await serverOn([database], { ...collecting(queue), collect: false, dataDir });
    await until(() => postgres().sql(queue, "SELECT data ->> 'kind' FROM lancegc.job") !== "collect");
    await workerOn([database], { queue, collect: true });
    await second.table("t");
    expect(dataFileCount(uri)).toBe(2);
  });

  test("a table that has become a link since the worker found it is left alone", async () => {
    const { database, uri } = await bloatedTables(1);
    const queue = postgres().newDatabase();
    const watcher = await serverOn([database], { queue });
    const worker = await workerOn([database], { queue, collect: true });
    await watcher.table("t");
    await watcher.close();

    postgres().sql(queue, "UPDATE lancegc.queue SET paused_on = now()");
    const server = await serverOn([database], collecting(queue));
    await until(() => postgres().sql(queue, "SELECT count(*) FROM lancegc.job") === "1");
    renameSync(uri, `${database}-moved.lance`);
    symlinkSync(`${database}-moved.lance`, uri);
    postgres().sql(queue, "UPDATE lancegc.queue SET paused_on = NULL");
    const run = await runWhere(server, ({ status }) => status !== "running");
    expect(run).toMatchObject({
      job: { worker: worker.name },
      error: { message: expect.stringContaining("leads elsewhere") },
    });
    expect(dataFileCount(uri)).toBe(2);
  });

  test("a mistake in the address is named, and its password never is", async () => {
    const root = scratchDirectory();
    const queue = postgres().newDatabase();
    const { password, port } = postgres();
    for (const [url, cause] of [
      [queue.replace("s3cret", "s3cret-wrong"), "password authentication failed"],
      [`${queue}_typo`, "does not exist"],
      [`postgres://lancegc:${password}@127.0.0.1:${port}/jobs`, "Percent-encode"],
      [`postgres://127.0.0.1:${port}/s3cret@127.0.0.1:${port}/jobs`, "Percent-encode"],
      [queue.replace("postgres:", "mysql:"), "takes a URL such as"],
    ]) {
      for (const start of [serverOn, workerOn]) {
        const error = await start([root], { queue: url }).catch((thrown) => thrown);
        expect(error).toMatchObject({ code: "bad-usage", message: expect.stringContaining(cause) });
        expect(inspect(error)).not.toContain("s3cret");
      }
    }
  });
});
