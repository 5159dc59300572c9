// Controls, and the marks that break lines or reverse the direction of text.
const UNSAFE = /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;
// oxlint-disable-next-line no-control-regex -- what JSON.stringify leaves of them
const UNSAFE_IN_JSON = /[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Makes a name or a message inert: it cannot move the cursor, change colours or forge a line. */
export const safe = (text: string): string => text.replace(UNSAFE, escaped);

export const safeLines = (text: string): string => text.split("\n").map(safe).join("\n");

export const safeJson = (value: unknown): string =>
  JSON.stringify(value, null, 2).replace(UNSAFE_IN_JSON, escaped);
