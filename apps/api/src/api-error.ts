import { LancegcError, RefusedError } from "@lancegc/core";
import type { Problem } from "./contract/basics.ts";

/** An error in a form that crosses between processes. */
export interface Failure extends Problem {
  refused: boolean;
}

/** A failure of the server's own, or one that came back from a worker. */
export class ApiError extends LancegcError {
  override readonly name = "ApiError";
  readonly refused: boolean;

  constructor(code: string, message: string, refused = false) {
    super(code, message);
    this.refused = refused;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function failureOf(error: unknown): Failure {
  return {
    code: error instanceof LancegcError ? error.code : "internal",
    message: messageOf(error),
    refused: error instanceof RefusedError || (error instanceof ApiError && error.refused),
  };
}
