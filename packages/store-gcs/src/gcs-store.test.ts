// What the conformance suite cannot show: Google's own ways, and a bad network.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { RequestCounter } from "@lancegc/core/internal";
import { scratchDirectory } from "@lancegc/testing";
import { newServiceAccount, startTokenServer } from "@lancegc/testing/gcs";
import { OBJECT_SERVERS } from "@lancegc/testing/object-servers";
import { describeOnServer } from "@lancegc/testing/places";
import { errorReply, startProxy, useCloudSettings } from "@lancegc/testing/s3";
import { describe, expect, it, onTestFinished } from "vitest";
import { gcsStore } from "./gcs-store.ts";
import { settingsFrom } from "./settings.ts";

const ANY_SIZE = { maxBytes: 1 << 30 };
const MiB = 1024 ** 2;
const isCopy = ({ headers }) => "x-goog-copy-source" in headers;
const isDelete = ({ operation }) => operation === "delete";
const isBatch = ({ operation }) => operation === "delete-batch";
const statuses = (outcomes) => outcomes.map(({ status }) => status);

function fileWith(content) {
  const path = join(scratchDirectory(), "credentials");
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  return path;
}

describeOnServer(OBJECT_SERVERS.gs, "the store for Google Cloud Storage", (google) => {
  async function arrange(files = {}, options = {}) {
    const root = await google().newBucket();
    for (const [path, content] of Object.entries(files)) await google().put(`${root}/${path}`, content);
    const proxy = await startProxy(google().endpoint);
    onTestFinished(() => proxy.stop());
    const store = gcsStore({ endpoint: proxy.endpoint, token: "hunter2", maxAttempts: 3, ...options });
    const present = async () => [...(await google().files(root, { own: true })).keys()].sort();
    /** Intercepts the first request that matches. */
    const once = (matches, act) => {
      proxy.intercept = (request, forward) => {
        if (!matches(request)) return undefined;
        proxy.intercept = undefined;
        return act(forward);
      };
    };
    return { root, store, proxy, present, once };
  }
  const losingTheAnswer = (forward) => forward().then(() => "drop");

  describe("conditions", () => {
    it("keep a file that is replaced before or as its delete is sent", async () => {
      const { root, store, present, once } = await arrange({ a: "old", b: "old", c: "old" });
      const listed = await Promise.all(["a", "b", "c"].map((name) => store.stat(`${root}/${name}`)));
      await google().put(`${root}/c`, "new");
      once(
        (request) => isDelete(request) && request.uri.endsWith("/a"),
        () => google().put(`${root}/a`, "new"),
      );
      expect(statuses(await store.delete(listed))).toEqual(["changed", "deleted", "changed"]);
      expect(await present()).toEqual(["a", "c"]);
    });

    it.each([
      ["before", undefined],
      ["at the copy of", isCopy],
      ["at the delete of", isDelete],
    ])("keep a file that is replaced %s its move, and leave no copy", async (_, step) => {
      const { root, store, present, once } = await arrange({ a: "old" });
      const listed = await store.stat(`${root}/a`);
      const replace = () => google().put(`${root}/a`, "new");
      if (step) once(step, replace);
      else await replace();
      expect(await store.move(listed, `${root}/b`)).toBe("changed");
      expect(await present()).toEqual(["a"]);
    });

    it("keep a renewal from undoing a delete between the copy's read and its write", async () => {
      const { root, store, proxy, present } = await arrange({ lease: "x" });
      proxy.intercept = async (request) => {
        if (!isCopy(request)) return;
        await google().put(`${root}/read`, "x");
        await google().remove(`${root}/lease`);
        request.headers["x-goog-copy-source"] = `${root.slice("gs://".length)}/read`;
      };
      expect(await store.touch(`${root}/lease`)).toBe(false);
      expect(await present()).toEqual(["read"]);
    });

    it("keep a file that appears during a long upload to its name", async () => {
      const { root, store, once } = await arrange();
      once(
        ({ query }) => query.has("upload_id"),
        () => google().put(`${root}/a`, "first"),
      );
      expect(await store.upload(`${root}/a`, [Buffer.alloc(16 * MiB)], { root })).toBe("exists");
      expect(String(await google().get(`${root}/a`))).toBe("first");
    });
  });

  describe("a lost answer", () => {
    it("does not make a commit, a renewal or a delete look failed", async () => {
      const { root, store, once } = await arrange();
      once(({ operation }) => operation === "put", losingTheAnswer);
      expect(await store.upload(`${root}/a`, [Buffer.from("ours")], { root })).toBe("created");
      once(({ operation }) => operation === "put", losingTheAnswer);
      expect(await store.upload(`${root}/a`, [Buffer.from("another's")], { root })).toBe("exists");
      once(isCopy, losingTheAnswer);
      expect(await store.touch(`${root}/a`)).toBe(true);
      once(isDelete, losingTheAnswer);
      expect(await store.delete([{ path: `${root}/a` }])).toEqual([{ status: "deleted" }]);
      // A throttled attempt deleted nothing: the holder of a broken lease must still learn of it.
      once(isDelete, () => errorReply(429, "SlowDown"));
      expect(await store.delete([{ path: `${root}/a` }])).toEqual([{ status: "missing" }]);
    });

    it("to the request for a token does not hide a broken lease", async () => {
      let askedCount = 0;
      const token = async () => {
        if (++askedCount === 1) throw Object.assign(new Error("lost"), { code: "ECONNRESET" });
        return "hunter2";
      };
      const { root, store } = await arrange({}, { token });
      expect(await store.delete([{ path: `${root}/lease` }])).toEqual([{ status: "missing" }]);
      expect(askedCount).toBe(2);
    });

    it("to the delete of a move keeps the copy, also if the repeat then fails its condition", async () => {
      const { root, store, present, once } = await arrange({ a: "x" });
      once(isDelete, (forward) => {
        once(isDelete, () => errorReply(412, "PreconditionFailed"));
        return losingTheAnswer(forward);
      });
      expect(await store.move({ path: `${root}/a` }, `${root}/b`)).toBe("moved");
      expect(await present()).toEqual(["b"]);
    });

    it("to any step of a long upload leaves the file whole, and one that breaks off is cancelled", async () => {
      const { root, store, proxy } = await arrange();
      const bytes = Buffer.alloc(17 * MiB, "0123456");
      const seen = new Set();
      proxy.intercept = ({ headers: { "content-range": range } }, forward) =>
        range && !seen.has(range) && seen.add(range) ? losingTheAnswer(forward) : undefined;
      expect(await store.upload(`${root}/a`, [bytes], { root })).toBe("created");
      expect(seen.size).toBe(2);
      expect((await google().get(`${root}/a`)).equals(bytes)).toBe(true);

      async function* breakingOff() {
        yield bytes;
        throw new Error("broke off");
      }
      await expect(store.upload(`${root}/b`, breakingOff(), { root })).rejects.toThrow("broke off");
      expect(google().unfinishedUploadCount()).toBe(0);
    });
  });

  describe("deleting", () => {
    const files = { a: "", "b&<c>": "", d: "", kept: "" };
    const targetsIn = (root) => ["a", "b&<c>", "d"].map((name) => ({ path: `${root}/${name}` }));

    it("takes one request for files without a condition, which is counted", async () => {
      const { root, store, proxy, present } = await arrange(files);
      const counter = new RequestCounter([store]);
      const outcomes = await counter.run(() => store.delete(targetsIn(root)));
      expect(statuses(outcomes)).toEqual(["deleted", "deleted", "deleted"]);
      expect([counter.count, proxy.requests.length, await present()]).toEqual([1, 1, ["kept"]]);
    });

    it("goes singly from then on if the server has no batches", async () => {
      const { root, store, proxy, present } = await arrange(files);
      proxy.intercept = (request) => (isBatch(request) ? errorReply(400, "NotImplemented") : undefined);
      expect(statuses(await store.delete(targetsIn(root)))).toEqual(["deleted", "deleted", "deleted"]);
      expect(statuses(await store.delete(targetsIn(root)))).toEqual(["missing", "missing", "missing"]);
      expect([proxy.requests.filter(isBatch).length, await present()]).toEqual([1, ["kept"]]);
    });

    it("counts only the keys that a batch confirms, and tells why another stays", async () => {
      const { root, store, proxy, present } = await arrange(files);
      proxy.intercept = async (request) => {
        if (isDelete(request) && request.uri.endsWith("/d"))
          return errorReply(403, "RetentionPolicyNotMet", "Held until May");
        if (!isBatch(request)) return undefined;
        await google().remove(`${root}/a`);
        const error = "<Error><Key>d</Key><Code>AccessDenied</Code></Error>";
        return { status: 200, body: `<DeleteResult><Deleted><Key>a</Key></Deleted>${error}</DeleteResult>` };
      };
      expect(await store.delete(targetsIn(root))).toEqual([
        { status: "deleted" },
        { status: "deleted" },
        { status: "failed", message: expect.stringContaining("RetentionPolicyNotMet: Held until May") },
      ]);
      expect(await present()).toEqual(["d", "kept"]);
    });
  });

  const listing = (inside) => ({ status: 200, body: `<ListBucketResult>${inside}</ListBucketResult>` });
  const WHOLE = "<IsTruncated>false</IsTruncated>";

  it.each([
    ["a proxy's page", { status: 200, body: "<html>Sign in</html>" }],
    ["a bare 404", { status: 404 }],
    ["a vanished bucket", errorReply(404, "NoSuchBucket")],
    ["rejected credentials", errorReply(401, "AuthenticationRequired", "Not hunter2")],
    ["a lasting error", errorReply(500, "InternalError", "With hunter2")],
    ["an answer that is cut off", { ...listing(WHOLE), cutAfter: 20 }],
    ["a listing with no end", listing("")],
    ["a listing with no way on", listing("<IsTruncated>true</IsTruncated>")],
    ["a listing that lacks entries", listing(`${WHOLE}<KeyCount>1</KeyCount>`)],
  ])("%s is a failure, and never an absence or a success", async (_, reply) => {
    const { root, store, proxy } = await arrange({}, { maxAttempts: 1 });
    proxy.intercept = () => reply;
    const path = `${root}/a`;
    const calls = [
      store.list(path),
      store.stat(path),
      store.read(path, ANY_SIZE),
      store.readRange(path, { start: 0, length: 1 }),
      store.write(path, Buffer.from("x")),
      store.copy(path, `${root}/b`, { root, sizeBytes: 1 }),
    ];
    for (const { reason } of await Promise.allSettled(calls)) {
      expect(reason).toMatchObject({ code: "storage-failed" });
      expect(reason.message).not.toContain("hunter2");
    }
    for (const targets of [[{ path }], [{ path }, { path: `${root}/b` }], [{ path, etag: "x" }]])
      expect(statuses(await store.delete(targets))).toEqual(targets.map(() => "failed"));
  });

  it("names a denial and a mistyped bucket", async () => {
    const { root, store, proxy } = await arrange();
    await expect(store.resolve("gs://no-such-bucket/db")).rejects.toMatchObject({ code: "no-table" });
    proxy.intercept = () => errorReply(403, "AccessDenied", "Lacks storage.objects.list access.");
    await expect(store.list(root)).rejects.toMatchObject({
      code: "permission-denied",
      message: expect.stringContaining("storage.objects.list"),
    });
  });

  it("goes by the server's clock", async () => {
    const { root, store, proxy } = await arrange();
    const date = new Date(Date.now() - 3_600_000).toUTCString();
    proxy.intercept = async (_, forward) => ({ ...(await forward()), headers: { date } });
    await store.list(root);
    expect(Date.now() - (await store.now())).toBeGreaterThan(3_500_000);
  });

  it("says whether the bucket keeps what is deleted, and assumes Google's default if it may not look", async () => {
    const { root, store } = await arrange();
    const findingsWith = (settings) => (
      Object.assign(google().settingsOf(root), settings),
      store.findings(`${root}/t.lance`)
    );
    expect(await findingsWith({})).toEqual([]);
    expect(await findingsWith({ softDeleteSeconds: 604_800, isVersioned: true })).toMatchObject([
      { code: "soft-delete", message: expect.stringContaining("for 7d") },
      { code: "versioned-bucket" },
    ]);
    expect(await findingsWith({ showsSettings: false })).toMatchObject([
      { code: "soft-delete", advice: expect.stringContaining("storage.buckets.get") },
    ]);
  });

  describe("credentials", () => {
    async function signedInWith(makeFile) {
      const [root, server] = [await google().newBucket(), await startTokenServer()];
      const GOOGLE_APPLICATION_CREDENTIALS = fileWith(makeFile(server));
      const leave = useCloudSettings({ GOOGLE_BASE_URL: google().endpoint, GOOGLE_APPLICATION_CREDENTIALS });
      google().accepts = (token) => token === server.issued.at(-1);
      onTestFinished(() => ((google().accepts = undefined), leave(), server.stop()));
      const store = gcsStore();
      return { server, list: () => Promise.all([store.list(root), store.list(root)]) };
    }
    const federated = ({ url, secret }) => ({
      type: "external_account",
      audience: "pool",
      subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
      token_url: url,
      credential_source: { file: fileWith(secret) },
    });

    it.each([
      ["a user's", ({ userFile }) => userFile],
      ["federated", federated],
    ])("%s token is kept, and replaced when it is rejected or near its end", async (_, makeFile) => {
      const { server, list } = await signedInWith(makeFile);
      await list().then(list);
      expect(server.issued).toHaveLength(1);

      server.issued.push("revokes the first");
      server.lifeSeconds = 60;
      await list();
      expect(server.issued).toHaveLength(3);
      google().accepts = (token) => token === "token-4";
      await list();

      server.secret = "another";
      const error = await list().catch((each) => each);
      expect(error.message).toContain("GOOGLE_APPLICATION_CREDENTIALS gave no access token (invalid_grant)");
      expect([error.code, error.cause]).toEqual(["storage-failed", undefined]);
    });

    it("a service account signs its own token, and a broken key is named and not shown", async () => {
      const { file, accepts } = newServiceAccount();
      const { server, list } = await signedInWith(() => file);
      google().accepts = accepts;
      expect([await list(), server.issued]).toEqual([[[], []], []]);
      google().accepts = () => false;
      await expect(list()).rejects.toThrow("did not accept the credentials from GOOGLE_APPLICATION_CRED");

      const storageOptions = { service_account_key: JSON.stringify({ ...file, private_key: "hunter2" }) };
      await expect(gcsStore({ storageOptions }).list("gs://lake")).rejects.toThrow(
        /^Cannot list gs:\/\/lake\/: the private_key in GOOGLE_SERVICE_ACCOUNT_KEY cannot sign \(\w+\)\.$/,
      );
    });
  });
});

describe("settings", () => {
  it("fall back on gcloud's file, and then on the machine", () => {
    const HOME = scratchDirectory();
    expect(settingsFrom({}, { HOME })).toMatchObject({
      endpoint: { origin: "https://storage.googleapis.com" },
      credentials: { kind: "metadata-server" },
    });
    mkdirSync(`${HOME}/.config/gcloud`, { recursive: true });
    const user = { type: "authorized_user", client_id: "a", client_secret: "b", refresh_token: "c" };
    writeFileSync(`${HOME}/.config/gcloud/application_default_credentials.json`, JSON.stringify(user));
    expect(settingsFrom({}, { HOME }).credentials.kind).toBe("authorized_user");
  });

  it.each([
    [() => ({ GOOGLE_SERVICE_ACCOUNT_KEY: '{"hunter2' }), "GOOGLE_SERVICE_ACCOUNT_KEY are not a JSON object"],
    [() => ({ GOOGLE_SERVICE_ACCOUNT_KEY: '{"private_key":"hunter2"}' }), "have no client_email"],
    [() => ({ GOOGLE_SERVICE_ACCOUNT: '{"private_key":"hunter2"}' }), "it takes a path"],
    [() => ({ SERVICE_ACCOUNT: "hunter2" }), "credentials in SERVICE_ACCOUNT: ENOENT"],
    [() => ({ GOOGLE_SERVICE_ACCOUNT: "a", GOOGLE_SERVICE_ACCOUNT_KEY: "{}" }), "and not both"],
    [() => ({ GOOGLE_APPLICATION_CREDENTIALS: fileWith({ type: "other" }) }), "have the type other"],
    [() => ({ GOOGLE_BASE_URL: "https://me:hunter2@127.0.0.1" }), "must not hold credentials"],
    [() => ({ BASE_URL: "http://127.0.0.1", ALLOW_HTTP: "false" }), "ALLOW_HTTP forbids"],
  ])("that are wrong get their cause, and show no secret (%#)", (env, cause) => {
    const read = () => settingsFrom({}, env());
    expect(read).toThrow(cause);
    expect(read).not.toThrow("hunter2");
  });
});
