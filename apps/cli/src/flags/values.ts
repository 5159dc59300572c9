import { parseDuration } from "@lancegc/core";
import { InvalidArgumentError } from "commander";

/** Checks a duration and keeps it as text. */
export function duration(text: string): string {
  try {
    parseDuration(text);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
  return text;
}

export function wholeNumber(text: string): number {
  if (/^\d+$/.test(text) && Number.isSafeInteger(Number(text)) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("It must be a whole number, 1 or more.");
}

export function positiveNumber(text: string): number {
  if (/^\d+(?:\.\d+)?$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("It must be a number above 0.");
}

/** For an option that can be given many times. */
export const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];
