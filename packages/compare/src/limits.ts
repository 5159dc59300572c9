import { UsageError } from "@lancegc/core";

export function checkLimit(name: string, value: number, least: number): void {
  if (!Number.isSafeInteger(value) || value < least) {
    throw new UsageError(`${name} must be a whole number, ${least} or more, and is ${value}.`);
  }
}
