import type { IncomingMessage } from "node:http";
import { countRequest } from "@lancegc/core/internal";
import {
  httpSender,
  readText,
  RequestQueue,
  withProxyNamed,
  type AttemptContext,
  type Failure,
} from "@lancegc/core/internal-object-store";
import { failureOf, Rejection, toStoreError } from "./failure.ts";
import { objectAt } from "./location.ts";
import type { Settings } from "./settings.ts";
import { Tokens } from "./tokens.ts";

export interface Message {
  method: "GET" | "PUT" | "POST" | "DELETE";
  /** Encoded, as from `urlPathOf`. */
  urlPath: string;
  query?: Record<string, string | number | undefined>;
  headers?: Record<string, string>;
  body?: Uint8Array;
}

export interface Attempt extends Pick<AttemptContext, "mayHaveActed"> {
  /** Gives a success, whose body must be read or destroyed. Any other answer is thrown as a `Rejection`. */
  open: (message: Message) => Promise<IncomingMessage>;
  /** The same, with the body read. */
  send: (message: Message) => Promise<{ headers: IncomingMessage["headers"]; text: string }>;
}

/** Sends requests with credentials, and repeats them. */
export class Connection {
  /** Until the server has turned out not to. */
  deletesInBatches = true;
  readonly #settings: Settings;
  readonly #queue: RequestQueue;
  readonly #tokens: Tokens;
  readonly #send: ReturnType<typeof httpSender>;

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#queue = new RequestQueue(settings);
    this.#tokens = new Tokens(settings);
    this.#send = httpSender(settings.network, settings.timeoutMs);
  }

  now(): number {
    return this.#queue.now();
  }

  /** `work` sends a request, and reads and checks the whole answer. It is repeated after a passing failure. */
  run<T>(
    action: string,
    path: string,
    work: (attempt: Attempt) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    const { credentials, endpoint, network, serverName } = this.#settings;
    let token: string | undefined;
    let hasNewToken = false;
    return this.#queue.run(
      {
        action,
        path,
        prepare: async () => (token = await this.#tokens.get()),
        attempt: ({ signal: own, mayHaveActed }) => {
          const open = (message: Message): Promise<IncomingMessage> => this.#open(message, token, own);
          const send: Attempt["send"] = async (message) => {
            const answer = await open(message);
            return { headers: answer.headers, text: await readText(answer) };
          };
          return work({ open, send, mayHaveActed });
        },
        failureOf,
        mend: ({ status }) => status === 401 && !hasNewToken && (hasNewToken = this.#tokens.discard(token)),
        toError(error, failed) {
          const server = withProxyNamed(serverName, network, endpoint);
          return toStoreError(error, { failed, bucket: objectAt(path).bucket, server, credentials, token });
        },
      },
      signal,
    );
  }

  async #open(
    { method, urlPath, query = {}, headers, body }: Message,
    token: string | undefined,
    signal: AbortSignal | undefined,
  ): Promise<IncomingMessage> {
    const { endpoint } = this.#settings;
    const search = Object.entries(query)
      .flatMap(([name, value]) => (value === undefined ? [] : `${name}=${encodeURIComponent(value)}`))
      .join("&");
    countRequest();
    const sentMs = performance.now();
    const answer = await this.#send({
      method,
      server: endpoint,
      path: endpoint.pathname.replace(/\/+$/, "") + urlPath + (search && `?${search}`),
      headers: { ...headers, ...(token && { authorization: `Bearer ${token}` }) },
      body,
      signal,
    });
    const status = answer.statusCode!;
    this.#queue.noteAnswer(status, answer.headers.date, sentMs);
    if (status < 300) return answer;
    throw new Rejection(status, answer.headers as Failure["headers"], await readText(answer));
  }
}
