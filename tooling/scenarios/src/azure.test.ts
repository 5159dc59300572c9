// What only Azure has. Azurite lacks much of it, so a proxy gives the answers that Microsoft documents.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { collect, scan } from "@lancegc/core";
import { RequestCounter, undo } from "@lancegc/core/internal";
import { retainFor, writerLeases } from "@lancegc/policies";
import { azureStore } from "@lancegc/store-azure";
import {
  describeWithPython,
  engines,
  lance13,
  lancegc,
  newTable,
  openTable,
  pythonEngines,
  readEveryVersion,
  readIds,
  rowsFrom,
  scratchDirectory,
} from "@lancegc/testing";
import { azureError, hierarchicalNamespace } from "@lancegc/testing/azure";
import { describeOnAzurite, proxyFor } from "@lancegc/testing/places";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { manifestPath } from "./races-stage.ts";

const ANY_SIZE = { maxBytes: 1 << 20 };
const ids = (first, count = 10) => rowsFrom(first, count).map(({ id }) => id);
const isBatch = ({ query }) => query.get("comp") === "batch";
const isCopy = ({ headers }) => "x-ms-copy-source" in headers;
const edited = async (forward, change) => {
  const reply = await forward();
  return { ...reply, body: change(reply.body.toString()) };
};
/** Treats only the first request that `matches`. */
const once = (matches, treat) => {
  let isDone = false;
  return (request, forward) => (!isDone && (isDone = matches(request)) ? treat(forward) : undefined);
};
const losingAnswer = (matches) => once(matches, async (forward) => (await forward()) && "drop");

describeOnAzurite("Azure", (azurite) => {
  /** A store behind a proxy, and a folder with these files. */
  async function arrange(names: string[] = [], options = {}) {
    const root = `${await azurite().newBucket()}/t`;
    for (const name of names) await azurite().put(`${root}/${name}`, name);
    const proxy = await proxyFor(azurite());
    const storageOptions = { ...azurite().storageOptions(proxy.endpoint), ...options };
    const present = async () => [...(await azurite().files(root, { own: true })).keys()];
    return { root, proxy, present, storageOptions, store: azureStore({ storageOptions, maxAttempts: 2 }) };
  }

  describe("with a hierarchical namespace", () => {
    it("frees a lost index with its directory, and leaves no other empty one of its own", async () => {
      const { root, proxy, store, storageOptions } = await arrange();
      proxy.intercept = hierarchicalNamespace(azurite());
      const table = await (await lance13.connect(root, { storageOptions })).createTable("t", rowsFrom(0, 10));
      const uri = `${root}/t.lance`;
      await table.add(rowsFrom(10, 10), { mode: "overwrite" });
      for (let count = 0; count < 2; count++) await table.createIndex("id");
      await store.delete([{ path: `${uri}/${manifestPath(4)}` }]);
      await store.delete([{ path: `${uri}/_versions/latest_version_hint.json` }]);
      await store.write(`${uri}/_indices/00000000-0000-4000-8000-000000000000/file`, Buffer.from("x"));
      await store.delete([{ path: `${uri}/_indices/00000000-0000-4000-8000-000000000000/file` }]);
      expect(await store.children(`${uri}/_indices`)).toHaveLength(3);

      const { files } = await scan(uri, { store });
      expect(files.map(({ path }) => path).sort()).toEqual([...(await azurite().files(uri)).keys()].sort());
      const rules = [retainFor("0s"), writerLeases({ minAge: "0s" })];
      const report = await collect(uri, { store, rules, grace: "1s" });
      expect(report).toMatchObject({ expiredVersionCount: 2, failures: [], warnings: [] });
      expect(await store.children(`${uri}/_indices`)).toHaveLength(1);
      const empty = (await store.list(uri)).filter(({ type }) => type === "directory");
      expect(empty.map(({ path }) => path)).toEqual(["_lancegc/retired"]);
      const reopened = await (await lance13.connect(root, { storageOptions })).openTable("t");
      expect([await readIds(reopened), await reopened.countRows("id = 11")]).toEqual([ids(10), 1]);
    });

    it("counts only files towards the limit of a listing", async () => {
      const { root, proxy, store } = await arrange();
      proxy.intercept = hierarchicalNamespace(azurite());
      for (const path of ["a/b/c/1", "a/b/c/2", "d"]) await store.write(`${root}/${path}`, Buffer.from("x"));
      const listed = await store.list(root, { limit: 1 });
      expect(listed.map(({ path }) => path)).toEqual(["a/b/c/1"]);
    });

    it("removes no file as a directory, and no directory that has just gained a file", async () => {
      const { root, proxy, store, present } = await arrange(["file"]);
      const namespace = (proxy.intercept = hierarchicalNamespace(azurite()));
      await store.write(`${root}/index/old`, Buffer.from("x"));
      await store.delete([{ path: `${root}/index/old` }]);
      expect(await store.read(`${root}/index`, ANY_SIZE)).toBeUndefined();
      proxy.intercept = async (request, forward) => {
        if (request.operation === "delete") await azurite().put(`${root}/index/new`, "x");
        return namespace(request, forward);
      };
      for (const name of ["file", "index"]) await store.removeDirectory(`${root}/${name}`);
      expect(await present()).toEqual(["file", "index/new"]);
      expect(await store.stat(`${root}/index`)).toMatchObject({ type: "directory" });
    });
  });

  it("takes a flat account's folder marker for a directory, and removes it only when it is empty", async () => {
    const { root, store } = await arrange(["full/file"]);
    const container = azurite().client.getContainerClient(/\/\/(.*)@/.exec(root)[1]);
    for (const name of ["t/full", "t/empty"])
      await container.getBlockBlobClient(name).upload("", 0, { metadata: { hdi_isfolder: "true" } });
    expect((await store.list(root)).map(({ path, type }) => `${type} ${path}`).sort()).toEqual([
      "directory empty",
      "file full/file",
    ]);
    expect((await store.children(root)).map(({ type }) => type)).toEqual(["directory", "directory"]);
    for (const name of ["full", "empty"]) await store.removeDirectory(`${root}/${name}`);
    expect([await store.stat(`${root}/full`), await store.stat(`${root}/empty`)]).toEqual([
      expect.anything(),
      undefined,
    ]);
  });

  it.each(engines)("keeps a clone's files whichever way each is spelled, on $name", async ({ lancedb }) => {
    const container = await azurite().newBucket();
    const [short, long] = [
      container.replace(/@.*/, ""),
      container.replace("az:", "abfss:").replace("blob", "dfs"),
    ];
    const { table, uri } = await newTable(lancedb, `${short}/db`);
    await (await lancedb.connect(`${long}/other`)).cloneTable("clone", `${long}/db/t.lance`);
    await table.add(rowsFrom(10, 10), { mode: "overwrite" });
    const options = { rules: [retainFor("0s")], grace: "0s" };
    await collect(uri, { ...options, also: [`${short}/other`] });

    // The record alone leads to it, also where no variable names the account.
    const env = { AZURE_STORAGE_ACCOUNT_NAME: undefined };
    const { stdout } = await lancegc(["collect", `${long}/db/t.lance`, "--retain", "0s", "--yes", "--json"], {
      env,
    });
    expect(JSON.parse(stdout).tables).toMatchObject([{ uri: `${container}/db/t.lance`, status: "ok" }]);
    const { files } = await scan(`${long}/db/t.lance`);
    expect(files.flatMap(({ clonedBy }) => clonedBy ?? [])).toEqual([`${container}/other/clone.lance`]);
    expect(await readIds(await openTable(`${container}/other/clone.lance`, lancedb))).toEqual(ids(0));
  });

  it("applies --exclude whichever way it and the root are spelled", async () => {
    const container = await azurite().newBucket();
    const { db } = await newTable(lance13, `${container}/db`);
    await db.createTable("audit", rowsFrom(0, 1));
    const exclude = ["--exclude", `${container.replace(/@.*/, "")}/db/audit`];
    const { stdout } = await lancegc(["inspect", container.replace("az:", "abfss:"), ...exclude, "--json"]);
    expect(JSON.parse(stdout).tables.map(({ name }) => name)).toEqual(["t"]);
  });

  it("gives a trash directory one spelling, also before it exists", async () => {
    const container = await azurite().newBucket();
    const { table, uri } = await newTable(lance13, `${container}/db`);
    await table.add(rowsFrom(10, 10), { mode: "overwrite" });
    const trashDir = `${container.replace(/@.*/, "")}/trash`;
    const { trashed } = await collect(uri, { rules: [retainFor("0s")], grace: "0s", trash: "1h", trashDir });
    expect(trashed.directory).toBe(`${container}/trash`);
  });

  it("takes a container alone to be in the account of the store that it was given", async () => {
    const { root, store } = await arrange();
    const { table, uri } = await newTable(lance13, `${root}/db`);
    await (await lance13.connect(`${root}/other`)).cloneTable("clone", uri);
    await table.add(rowsFrom(10, 10), { mode: "overwrite" });
    vi.stubEnv("AZURE_STORAGE_ACCOUNT_NAME", "other");
    onTestFinished(() => void vi.unstubAllEnvs());
    const short = root.replace(/@[^/]*/, "");
    const places = { also: [`${short}/other`], trash: "1h", trashDir: `${short}/trash` };
    const { trashed } = await collect(uri, { store, rules: [retainFor("0s")], grace: "0s", ...places });
    expect(trashed.directory).toBe(`${root}/trash`);
    expect(await readIds(await openTable(`${root}/other/clone.lance`, lance13))).toEqual(ids(0));
  });

  it.each(engines)("sees $name commit through abfss:// only if the version is free", async ({ lancedb }) => {
    const { root, proxy, storageOptions } = await arrange();
    const conditions = [];
    proxy.intercept = ({ operation, uri, headers }) => {
      if (operation === "put" && uri.endsWith(".manifest")) conditions.push(headers["if-none-match"]);
    };
    const db = await lancedb.connect(root.replace("az:", "abfss:").replace("blob", "dfs"), {
      storageOptions,
    });
    await (await db.createTable("t", rowsFrom(0, 1))).add(rowsFrom(1, 1));
    expect([...new Set(conditions)]).toEqual(["*"]);
  });

  describe("listing and reading", () => {
    it("follows an empty page, decodes a name that XML cannot carry, and counts each request", async () => {
      const { root, proxy, store } = await arrange(["a"]);
      const empty = "<EnumerationResults><Blobs/><NextMarker>t/</NextMarker></EnumerationResults>";
      proxy.intercept = ({ query }, forward) =>
        edited(forward, (xml) =>
          query.has("marker") ? xml.replace("<Name>t/a", '<Name Encoded="true">t%2Fa%01') : empty,
        );
      const counter = new RequestCounter([store]);
      expect(await counter.run(() => store.list(root))).toMatchObject([{ path: "a\u0001" }]);
      expect([counter.count, proxy.requests.length]).toEqual([2, 2]);
    });

    it.each([
      ["cut off", (xml) => xml.slice(0, -30)],
      ["without its end mark", (xml) => xml.replace(/<NextMarker.*(?=<\/Enum)/, "")],
      ["a web page", () => "<html></html>"],
    ])("takes no listing that is %s", async (_, change) => {
      const { root, proxy, store } = await arrange(["a"]);
      proxy.intercept = (_request, forward) => edited(forward, change);
      await expect(store.list(root)).rejects.toThrow("not a whole listing");
    });

    it("takes only Azure's own word for an absence or a success", async () => {
      const { root, proxy, store } = await arrange(["a"]);
      const path = `${root}/a`;
      for (const reply of [{ status: 404 }, azureError(404, "ContainerNotFound"), { status: 200 }]) {
        proxy.intercept = () => reply;
        for (const call of [
          () => store.read(path, ANY_SIZE),
          () => store.stat(path),
          () => store.touch(path),
        ])
          await expect(call()).rejects.toMatchObject({ code: "storage-failed" });
        expect(await store.delete([{ path }])).toMatchObject([{ status: "failed" }]);
      }
    });

    it("tries again when the account is busy or a body breaks off", async () => {
      const { root, proxy, store } = await arrange(["abc"]);
      for (const treat of [
        () => azureError(503, "ServerBusy"),
        async (forward) => ({ ...(await forward()), cutAfter: 1 }),
      ]) {
        proxy.intercept = once(() => true, treat);
        expect(Buffer.from(await store.read(`${root}/abc`, ANY_SIZE)).toString()).toBe("abc");
      }
    });
  });

  describe("changing", () => {
    it("deletes 256 to a request, and singly what a batch leaves open", async () => {
      const { root, proxy, store, present } = await arrange(["a", "b", "c"]);
      const absent = Array.from({ length: 256 }, (_, n) => ({ path: `${root}/${n}` }));
      proxy.intercept = (request, forward) =>
        isBatch(request) ? edited(forward, (text) => text.replace(/Content-ID: 1\r\n/, "")) : undefined;
      const outcomes = await store.delete([
        ...["a", "b", "c"].map((name) => ({ path: `${root}/${name}` })),
        ...absent,
      ]);
      expect(outcomes.slice(0, 4).map(({ status }) => status)).toEqual([
        "deleted",
        "deleted",
        "deleted",
        "missing",
      ]);
      expect(proxy.requests.map(({ operation }) => operation).sort()).toEqual([
        "delete",
        "delete",
        "other",
        "other",
      ]);
      expect(await present()).toEqual([]);
    });

    it("knows its own delete and its own commit when their answers were lost", async () => {
      const { root, proxy, store } = await arrange(["a", "b", "taken"]);
      proxy.intercept = losingAnswer(isBatch);
      const listed = await Promise.all(["a", "b"].map((name) => store.stat(`${root}/${name}`)));
      expect(await store.delete(listed)).toEqual([{ status: "deleted" }, { status: "deleted" }]);
      for (const [name, outcome] of Object.entries({ new: "created", taken: "exists" })) {
        proxy.intercept = losingAnswer(() => true);
        expect(await store.upload(`${root}/${name}`, [Buffer.from(name)], { root })).toBe(outcome);
      }
    });

    it("does not take a broken lease for its own delete after a request that was declined", async () => {
      const { root, proxy, store } = await arrange();
      const isDelete = ({ operation }) => operation === "delete";
      proxy.intercept = once(isDelete, () => azureError(429, "TooManyRequests"));
      expect(await store.delete([{ path: `${root}/lease` }])).toEqual([{ status: "missing" }]);
      expect(proxy.requests.filter(isDelete)).toHaveLength(2);
    });

    it("moves no file that is replaced as it is copied", async () => {
      const { root, proxy, store, present } = await arrange(["a"]);
      const listed = await store.stat(`${root}/a`);
      proxy.intercept = once(
        ({ operation }) => operation === "delete",
        () => azurite().put(listed.path, "new"),
      );
      expect(await store.move(listed, `${root}/to`)).toBe("changed");
      expect(await present()).toEqual(["a"]);
    });

    it("keeps the source of a move until a copy in the background has finished", async () => {
      for (const [end, left] of Object.entries({ success: "to", failed: "a" })) {
        const { root, proxy, store, present } = await arrange(["a"]);
        const statuses = ["pending", "pending", end];
        proxy.intercept = async (_, forward) => {
          const reply = await forward();
          return { ...reply, headers: { ...reply.headers, "x-ms-copy-status": statuses.shift() ?? "" } };
        };
        const outcome = await store.move({ path: `${root}/a` }, `${root}/to`).catch(({ message }) => message);
        expect(outcome).toContain(end === "success" ? "moved" : "did not finish the copy");
        expect([statuses, await present()]).toEqual([[], [left]]);
      }
    });

    it("takes a source that a copy could not read for missing only if it is", async () => {
      const { root, proxy, store } = await arrange(["a"]);
      proxy.intercept = (request) =>
        isCopy(request) ? azureError(404, "CannotVerifyCopySource") : undefined;
      const copy = (name) => store.copy(`${root}/${name}`, `${root}/to`, { root, sizeBytes: 1 });
      expect([await copy("a"), await copy("gone")]).toEqual(["unable", "missing"]);
      await expect(store.move({ path: `${root}/a` }, `${root}/to`)).rejects.toThrow("could not read");
    });

    it("undoes a pass after an undo that left a copy unfinished", async () => {
      const { root, proxy, store } = await arrange();
      const { table, uri } = await newTable(lance13, root);
      await table.add(rowsFrom(10, 10), { mode: "overwrite" });
      await collect(uri, { rules: [retainFor("0s")], grace: "0s", trash: "1h" });
      const container = azurite().client.getContainerClient(/\/\/(.*)@/.exec(root)[1]);
      let left;
      proxy.intercept = async ({ uri: path, headers }) => {
        if (!path.includes("t.lance/data/")) return undefined;
        if (!isCopy({ headers })) return left ? azureError(403, "AuthenticationFailed") : undefined;
        // What Azure shows until a copy in the background has finished, and after it has failed.
        const metadata = Object.entries(headers)
          .filter(([name]) => name.startsWith("x-ms-meta-"))
          .map(([name, value]) => [name.slice("x-ms-meta-".length), value]);
        left = container.getBlockBlobClient(path.split("/").slice(4).join("/"));
        await left.upload("", 0, { metadata: Object.fromEntries(metadata) });
        return { status: 202, headers: { "x-ms-request-id": "1", "x-ms-copy-status": "pending" } };
      };
      await expect(undo(uri, { store })).rejects.toThrow("AuthenticationFailed");
      proxy.intercept = undefined;
      expect(await undo(uri, { store })).toMatchObject({ restoredVersionCount: 1 });
      expect([...(await readEveryVersion(uri)).values()]).toEqual([ids(0), ids(10)]);
    });

    it("keeps a blob that has a snapshot or a lease, and says why", async () => {
      const { root, store, present } = await arrange(["a", "b", "c"]);
      const container = azurite().client.getContainerClient(/\/\/(.*)@/.exec(root)[1]);
      await container.getBlobClient("t/a").createSnapshot();
      await container.getBlobClient("t/b").getBlobLeaseClient().acquireLease(-1);
      expect(await store.delete(["a", "b", "c"].map((name) => ({ path: `${root}/${name}` })))).toEqual([
        { status: "failed", message: expect.stringContaining("has snapshots") },
        { status: "failed", message: expect.stringContaining("Azure lease") },
        { status: "deleted" },
      ]);
      expect(await present()).toEqual(["a", "b"]);
    });
  });

  it("says that versions and soft delete keep deleted bytes, also without leave to read the settings", async () => {
    const { root, proxy, store } = await arrange();
    const { uri, table } = await newTable(lance13, root);
    const found = async () =>
      (await scan(uri, { store })).findings.map(({ code, message }) => `${code}: ${message}`);
    expect(await found()).toEqual([]);

    await azurite().client.setProperties({ deleteRetentionPolicy: { enabled: true, days: 7 } });
    onTestFinished(() => azurite().client.setProperties({ deleteRetentionPolicy: { enabled: false } }));
    expect(await found()).toEqual([expect.stringMatching(/^soft-delete: .* for 7d/)]);

    proxy.intercept = async ({ query }, forward) => {
      if (query.get("restype") === "service") return azureError(403, "AuthorizationPermissionMismatch");
      if (query.get("include") === "deleted")
        return edited(forward, (xml) => xml.replace("</Name>", "</Name><Deleted>true</Deleted>"));
      const reply = await forward();
      return { ...reply, headers: { ...reply.headers, "x-ms-version-id": "2024-01-01T00:00:00.0000000Z" } };
    };
    await table.delete("id = 1");
    const purge = ["maintain", uri, "--purge-deleted", "--retain", "0s", "--grace", "0s", "--yes", "--json"];
    const { status, stdout } = await lancegc(purge, { env: azurite().environment(proxy.endpoint) });
    const kinds = JSON.parse(stdout).tables[0].maintenance.holders.map(({ kind }) => kind);
    expect([status, ...kinds.sort()]).toEqual([1, "soft-delete", "versioned-bucket"]);
  });

  describe("credentials", () => {
    it("work as a shared access signature, whose limits are a denial", async () => {
      const withSignature = (permissions) => ({
        azure_storage_account_key: "",
        sas_token: azurite().signature(permissions),
      });
      const { root, store, present } = await arrange(["a", "b", "c"], withSignature());
      expect(await store.move({ path: `${root}/a` }, `${root}/d`)).toBe("moved");
      await store.delete(["b", "c"].map((name) => ({ path: `${root}/${name}` })));
      expect(await present()).toEqual(["d"]);
      const reader = await arrange([], withSignature("rl"));
      await expect(reader.store.write(`${root}/e`, Buffer.from("x"))).rejects.toMatchObject({
        code: "permission-denied",
      });
    });

    it("that have stopped working stop the pass, and are not shown", async () => {
      const { root, proxy, store } = await arrange(["a"], {
        azure_storage_account_key: "",
        sas_key: "sig=hunter2",
      });
      for (const reply of [
        azureError(403, "AuthenticationFailed", "hunter2"),
        azureError(400, "InvalidUri", "sig=hunter2"),
      ]) {
        proxy.intercept = () => reply;
        const error = await store.list(root).catch((each) => each);
        expect(error).toMatchObject({
          code: "storage-failed",
          message: expect.not.stringContaining("hunter2"),
        });
      }
    });

    /** The proxy is the source of tokens too. Azurite takes them only over TLS, so it gets a signature instead. */
    async function withIdentities() {
      const { root, proxy, storageOptions } = await arrange([`_versions/${manifestPath(1).split("/")[1]}`]);
      const tokenFile = join(scratchDirectory(), "token");
      writeFileSync(tokenFile, "assertion\n");
      const issued = { requests: [], valid: "" };
      proxy.intercept = (request) => {
        const { uri, query, body, headers } = request;
        if (uri.endsWith("/token")) {
          issued.requests.push([uri, query, body, headers.metadata].map(String).join(" "));
          issued.valid = `token-${issued.requests.length}`;
          return { status: 200, body: JSON.stringify({ access_token: issued.valid, expires_in: 3600 }) };
        }
        if (headers.authorization !== `Bearer ${issued.valid}`)
          return azureError(401, "InvalidAuthenticationInfo");
        delete headers.authorization;
        request.rename(
          (url) =>
            url +
            azurite()
              .signature()
              .replace("?", url.includes("?") ? "&" : "?"),
        );
      };
      const application = { client_id: "app", tenant_id: "tenant", authority_host: proxy.endpoint };
      const { azure_storage_account_key: _, ...common } = storageOptions;
      const identity = (options: object, asks: RegExp) =>
        [{ ...common, ...options, msi_endpoint: `${proxy.endpoint}/identity/token` }, asks] as const;
      const identities = [
        identity(
          { ...application, client_secret: "s+t" },
          /tenant\/oauth2\/v2.0\/token .*client_secret=s%2Bt /,
        ),
        identity(
          { ...application, federated_token_file: tokenFile },
          /jwt-bearer&client_assertion=assertion /,
        ),
        identity({ client_id: "app" }, /identity\/token .*client_id=app.* true$/),
      ];
      return { root, issued, identities };
    }

    it("come from an identity, once, and again when its token is turned down", async () => {
      const { root, issued, identities } = await withIdentities();
      for (const [options, asks] of identities) {
        const store = azureStore({ storageOptions: { ...options, account_key: "" } });
        issued.requests = [];
        await Promise.all([store.list(root), store.list(root)]);
        expect(issued.requests).toEqual([expect.stringMatching(asks)]);
        issued.valid = "revoked";
        expect([(await store.list(root)).length, issued.requests.length]).toEqual([1, 2]);
      }
    });

    it("come from the Azure CLI", async () => {
      const { root, issued, identities } = await withIdentities();
      const folder = scratchDirectory();
      const answer = JSON.stringify({
        accessToken: (issued.valid = "cli"),
        expiresOn: "2100-01-01 00:00:00.000000",
      });
      writeFileSync(join(folder, "az"), `#!/bin/sh\necho '${answer}'`, { mode: 0o755 });
      vi.stubEnv("PATH", folder);
      onTestFinished(() => void vi.unstubAllEnvs());
      const storageOptions = { ...identities[2][0], account_key: "", use_azure_cli: "true" };
      expect([(await azureStore({ storageOptions }).list(root)).length, issued.requests]).toEqual([1, []]);
    });

    it("come from a program's storage options under lancegc run", async () => {
      const root = await azurite().newBucket();
      const storageOptions = azurite().storageOptions();
      const program = `
        const db = await (await import("@lancedb/lancedb")).connect(...${JSON.stringify([root.replace(/@.*/, ""), { storageOptions }])});
        await (await db.createTable("t", [{ id: 1 }])).add([{ id: 2 }]);`;
      const proxy = await proxyFor(azurite());
      const env = {
        AZURE_STORAGE_ACCOUNT_NAME: "other",
        AZURE_STORAGE_ACCOUNT_KEY: "d3Jvbmc=",
        HTTP_PROXY: proxy.endpoint,
      };
      const node = [process.execPath, "--input-type=module", "-e", program];
      expect(await lancegc(["run", "--", ...node], { cwd: import.meta.dirname, env })).toMatchObject({
        status: 0,
        stderr: "",
      });
      const leases = proxy.requests.filter(({ uri }) => /leases\/.+/.test(uri));
      expect(leases.map(({ operation }) => operation)).toEqual(["put", "delete"]);
    });

    describeWithPython("in Python", [pythonEngines.lancedb13], (python) => {
      const source = fileURLToPath(new URL("../../../packages/python/src", import.meta.url));

      it("are not shown, and get only Azure's own word for a listing or a lease", async () => {
        const { root, proxy, storageOptions } = await arrange([], {
          azure_storage_account_key: "",
          sas_key: "sig=hunter2",
        });
        const calls = `
          import sys
          sys.path.insert(0, source)
          from lancegc._azure import Azure
          store, errors = Azure(options, {}), []
          for call in (lambda: list(store.names(root)), lambda: store.create_lease(root, "a", b"{}"))[:count]:
              try:
                  call()
              except OSError as error:
                  errors.append(str(error))
          errors`;
        const errors = (count, more = {}) =>
          python(calls, { source, root, count, options: { ...storageOptions, ...more } });
        proxy.intercept = () => ({ status: 200, body: "<html></html>" });
        expect(await errors(2)).toHaveLength(2);
        proxy.intercept = () => ({ status: 200, headers: { "x-ms-request-id": "1" }, body: "<html></html>" });
        expect(await errors(1)).toEqual([expect.stringContaining("not a whole listing")]);
        const mistyped = { azure_storage_endpoint: "http://127.0.0.1:port" };
        expect(await errors(1, mistyped)).toEqual([expect.not.stringContaining("hunter2")]);
      });

      it("come from an identity or a signature", async () => {
        const { root, issued, identities } = await withIdentities();
        const lease = `
          import sys
          sys.path.insert(0, source)
          from lancegc._azure import Azure
          store = Azure(options, {})
          path = store.create_lease(root, "a b.json", b"{}")
          [len(list(store.names(root + "/_versions"))), *(call(path) for call in (store.touch, store.delete, store.touch))]`;
        const signed = {
          ...azurite().storageOptions(),
          azure_storage_account_key: "",
          sas_token: azurite().signature(),
        };
        for (const [options, asks] of [...identities, [signed]]) {
          issued.requests = [];
          expect(await python(lease, { source, options, root: root.replace(/@[^/]*/, "") })).toEqual([
            1,
            true,
            true,
            false,
          ]);
          expect(issued.requests).toEqual(asks ? [expect.stringMatching(asks)] : []);
        }
      });
    });
  });
});
