import { LancegcError, NoTableError, RefusedError, UsageError } from "@lancegc/core";

export const EXIT = { done: 0, failed: 1, usage: 2, refused: 3 } as const;

/** The first that applies: bad usage, a failure, a refusal. */
export function worstStatus(statuses: readonly number[]): number {
  return [EXIT.usage, EXIT.failed, EXIT.refused].find((status) => statuses.includes(status)) ?? EXIT.done;
}

export interface DescribedError {
  code: string;
  reason: string;
  exitStatus: number;
  /** Only of an error that lancegc did not expect, for the bug report. */
  stack?: string;
}

export function describeError(error: unknown): DescribedError {
  const reason = error instanceof Error ? error.message : String(error);
  if (!(error instanceof LancegcError)) {
    const stack = error instanceof Error && !("syscall" in error) ? error.stack : undefined;
    return { code: "unexpected", reason, exitStatus: EXIT.failed, stack };
  }
  const { code } = error;
  if (error instanceof RefusedError) return { code, reason, exitStatus: EXIT.refused };
  const isUsage = error instanceof UsageError || error instanceof NoTableError;
  return { code, reason, exitStatus: isUsage ? EXIT.usage : EXIT.failed };
}
