import type { AppType, ErrorBody } from "@lancegc/api/contract";
import { hc, type ClientResponse } from "hono/client";

/** A request that failed. `status` is 0 if the server did not answer. */
class ApiError extends Error {
  readonly status: number;
  readonly code: string;

  constructor(status: number, { code, message }: ErrorBody["error"]) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export const hasStatus = (error: unknown, status: number) =>
  error instanceof ApiError && error.status === status;

async function fetchOrThrow(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(input, init).catch((error: unknown) => {
    if (init?.signal?.aborted) throw error;
    throw new ApiError(0, { code: "unreachable", message: "The server does not answer." });
  });
  if (response.ok) return response;
  // A proxy in between answers with a page of its own.
  const body = (await response.json().catch(() => null)) as Partial<ErrorBody> | null;
  const fallback = { code: "http-error", message: `The server answered with status ${response.status}.` };
  throw new ApiError(response.status, typeof body?.error?.message === "string" ? body.error : fallback);
}

export function createClient(token: () => string | null) {
  // Beside the page, wherever that is mounted.
  return hc<AppType>(new URL(".", location.href).href, {
    fetch: fetchOrThrow,
    headers: (): Record<string, string> => (token() ? { Authorization: `Bearer ${token()}` } : {}),
  }).api.v1;
}

export type Client = ReturnType<typeof createClient>;

type Success<Answer> = Answer extends ClientResponse<infer Body, 200 | 201 | 202, "json"> ? Body : never;

/** The body of a successful answer. The client has already thrown on any other. */
export async function read<Answer extends { json(): Promise<unknown> }>(
  answer: Promise<Answer>,
): Promise<Success<Answer>> {
  return (await (await answer).json()) as Success<Answer>;
}
