import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { countRequest } from "@lancegc/core/internal";
import {
  httpSender,
  IncompleteAnswer,
  readText,
  RequestQueue,
  withProxyNamed,
  type AttemptContext,
} from "@lancegc/core/internal-object-store";
import { failureOf, serviceErrorOf, toStoreError } from "./failure.ts";
import { blobAt, type BlobName } from "./location.ts";
import type { Settings } from "./settings.ts";
import { sharedKeyHeader, type Query } from "./signing.ts";
import { Tokens } from "./tokens.ts";

/** The first in which a listing can carry any name is 2021-02-12. */
const API_VERSION = "2023-11-03";

export interface Call {
  method: string;
  /** With no container, the call is to the account. */
  blob: BlobName;
  query?: Record<string, string | undefined>;
  headers?: Record<string, string | undefined>;
  body?: Uint8Array;
}

export interface Attempt extends Pick<AttemptContext, "mayHaveActed"> {
  /** Gives a success, whose body must be read or destroyed. Throws a `ServiceError` for any other answer. */
  send(call: Call): Promise<IncomingMessage>;
  /** For a call whose answer has no body. */
  perform(call: Call): Promise<IncomingHttpHeaders>;
  /** A call with its credentials, for a part of a batch. */
  authorise(call: Call): { path: string; headers: Record<string, string> };
  /** A blob's address as the source of a copy. */
  urlOf(blob: BlobName): string;
}

/** Authorises, sends and counts each request. */
export class Connection {
  /** The accounts that have turned out to take no batches. */
  readonly withoutBatches = new Set<string>();
  readonly #settings: Settings;
  readonly #queue: RequestQueue;
  readonly #send: ReturnType<typeof httpSender>;
  readonly #tokens: Tokens | undefined;

  constructor(settings: Settings) {
    const { credential, network, timeoutMs } = settings;
    this.#settings = settings;
    this.#queue = new RequestQueue(settings);
    this.#send = httpSender(network, timeoutMs);
    this.#tokens = credential.kind === "identity" ? new Tokens(credential.identity, settings) : undefined;
  }

  now(): number {
    return this.#queue.now();
  }

  blobAt(path: string): BlobName {
    return blobAt(path, this.#settings.account);
  }

  /** `work` sends requests, and reads and checks the whole answers. It is repeated after a passing failure. */
  async run<T>(
    action: string,
    path: string,
    work: (attempt: Attempt, blob: BlobName) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    const { account, credential, network } = this.#settings;
    const blob = this.blobAt(path);
    const address = this.#settings.addressOf(blob.account);
    let token = credential.kind === "token" ? credential.token : undefined;
    let hasRenewed = false;
    return this.#queue.run(
      {
        action,
        path,
        prepare: async () => (token = (await this.#tokens?.current()) ?? token),
        attempt: (context) => work(this.#attempt(address, token, context), blob),
        failureOf,
        mend: ({ status }) => {
          if (status !== 401 || !this.#tokens || hasRenewed) return false;
          this.#tokens.discard(token!);
          return (hasRenewed = true);
        },
        toError: (error, failed) =>
          toStoreError(error, {
            failed,
            container: blob.container,
            server: withProxyNamed(address.origin, network, address),
            source: credential.source,
            isForeign:
              (credential.kind === "key" || credential.kind === "sas") &&
              blob.account.name !== (account ?? blob.account).name,
            secrets: [token, new Map(this.#signature).get("sig")],
          }),
      },
      signal,
    );
  }

  get #signature(): Query {
    const { credential } = this.#settings;
    return credential.kind === "sas" ? credential.query : [];
  }

  #attempt(address: URL, token: string | undefined, { signal, mayHaveActed }: AttemptContext): Attempt {
    const { credential } = this.#settings;
    const pathnameOf = ({ container, key }: BlobName): string =>
      `${address.pathname.replace(/\/+$/, "")}/${container}${key && "/"}${encodeKey(key)}`;
    const authorise: Attempt["authorise"] = ({ method, blob, body, ...call }) => {
      const [pathname, query] = [pathnameOf(blob), definedIn(call.query)];
      const headers = Object.fromEntries(definedIn(call.headers));
      headers["x-ms-date"] = new Date(this.now()).toUTCString();
      if (token) headers.authorization = `Bearer ${token}`;
      if (credential.kind === "key") {
        const request = { method, pathname, query, headers, length: body?.length ?? 0 };
        headers.authorization = sharedKeyHeader(blob.account.name, credential.key, request);
      }
      return { path: pathname + searchOf([...query, ...this.#signature]), headers };
    };
    const send: Attempt["send"] = async (call) => {
      const { method, body } = call;
      const request = authorise({ ...call, headers: { ...call.headers, "x-ms-version": API_VERSION } });
      countRequest();
      const sentMs = performance.now();
      const answer = await this.#send({ ...request, method, server: address, body, signal });
      const status = answer.statusCode!;
      this.#queue.noteAnswer(status, answer.headers.date, sentMs);
      if (status >= 300) throw serviceErrorOf(status, answer.headers, await readText(answer));
      if (answer.headers["x-ms-request-id"]) return answer;
      answer.destroy();
      throw new IncompleteAnswer("the answer did not come from Azure");
    };
    return {
      send,
      authorise,
      perform: async (call) => {
        const answer = await send(call);
        await readText(answer);
        return answer.headers;
      },
      urlOf: (blob) => address.origin + pathnameOf(blob) + searchOf(this.#signature),
      mayHaveActed,
    };
  }
}

const encodeKey = (key: string): string => key.split("/").map(encodeURIComponent).join("/");

const definedIn = (values: Record<string, string | undefined> = {}): Query =>
  Object.entries(values).filter((pair): pair is Query[number] => pair[1] !== undefined);

const searchOf = (query: Query): string =>
  query.map(([name, value], index) => `${index ? "&" : "?"}${name}=${encodeURIComponent(value)}`).join("");
