import { createContext, Script } from "node:vm";
import { ApiError } from "../api-error.ts";
import { NEEDS_ISOLATION } from "../workers/protocol.ts";
import type { JobContext } from "./job-context.ts";

const SHARED_BUDGET_MS = 2000;

/** Stops work that keeps a shared process from its other jobs. Only `vm` can interrupt a loop. */
export function timeBox(): JobContext["compute"] {
  const script = new Script("work()");
  const sandbox = createContext({ work: undefined });
  return (work) => {
    sandbox.work = work;
    try {
      return script.runInContext(sandbox, { timeout: SHARED_BUDGET_MS });
    } catch (error) {
      if ((error as NodeJS.ErrnoException | null)?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      throw new ApiError(NEEDS_ISOLATION, "The work is too long for a shared process.");
    } finally {
      sandbox.work = undefined;
    }
  };
}
