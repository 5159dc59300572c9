import { createContext, Script } from "node:vm";
import { ApiError } from "../api-error.ts";
import { NEEDS_ISOLATION } from "../workers/protocol.ts";

const SHARED_BUDGET_MS = 2000;
const script = new Script("work()");
const sandbox = createContext({ work: undefined });

/** Stops work that keeps a shared process from its other jobs. Only `vm` can interrupt a loop. */
export function timeBox<T>(work: () => T): T {
  sandbox.work = work;
  try {
    return script.runInContext(sandbox, { timeout: SHARED_BUDGET_MS }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException | null)?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new ApiError(NEEDS_ISOLATION, "The work is too long for a shared process.");
  } finally {
    sandbox.work = undefined;
  }
}
