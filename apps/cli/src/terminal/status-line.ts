import { truncate } from "./layout.ts";
import { safe } from "./safe-text.ts";

const REDRAW_MS = 250;
const LOG_EVERY_MS = 10_000;

/** One line that is redrawn on a terminal, and logged now and then elsewhere. Quick work shows nothing. */
export class StatusLine {
  readonly #stream: NodeJS.WriteStream;
  readonly #redraws: boolean;
  #text = "";
  #drawn = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
    this.#redraws = Boolean(stream.isTTY) && process.env.TERM !== "dumb";
  }

  set(text: string): void {
    this.#text = text;
    this.#timer ??= setInterval(() => this.#draw(), this.#redraws ? REDRAW_MS : LOG_EVERY_MS).unref();
  }

  clear(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
    if (this.#drawn) this.#stream.write("\r\x1b[K");
    this.#drawn = false;
  }

  #draw(): void {
    const text = safe(this.#text);
    this.#drawn = this.#redraws;
    // A line that wrapped could not be erased.
    const width = (this.#stream.columns || 80) - 1;
    this.#stream.write(this.#redraws ? `\r${truncate(text, width)}\x1b[K` : `${text}\n`);
  }
}
