import { messageOf, StoreError } from "../errors.ts";

export function errnoOf(error: unknown): string | undefined {
  return error instanceof Error && "errno" in error && "code" in error ? String(error.code) : undefined;
}

export async function unlessAbsent<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    const errno = errnoOf(error);
    if (errno === "ENOENT" || errno === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Runs a file system operation, and turns its failure into a `StoreError`. An abort passes through. */
export async function attempt<T>(action: string, path: string, operation: () => Promise<T>): Promise<T> {
  try {
    return await operation();
  } catch (cause) {
    const errno = errnoOf(cause);
    if (errno === undefined) throw cause;
    const failed = `Cannot ${action} ${path}`;
    if (errno === "EACCES" || errno === "EPERM" || errno === "EROFS") {
      const inner =
        cause instanceof Error && "path" in cause && cause.path !== path ? ` at ${String(cause.path)}` : "";
      const why = errno === "EROFS" ? "read-only file system" : "permission denied";
      throw new StoreError("permission-denied", `${failed}: ${why}${inner}.`, { cause });
    }
    if (errno === "ENOSPC" || errno === "EDQUOT") {
      throw new StoreError("no-space", `${failed}: no space left on the disk.`, { cause });
    }
    throw new StoreError("storage-failed", `${failed}: ${messageOf(cause)}`, { cause });
  }
}
