import type { ServerEvent } from "../contract/status.ts";

export type Listener = (event: ServerEvent | "closed") => void;

export class Events {
  readonly #listeners = new Set<Listener>();

  get listenerCount(): number {
    return this.#listeners.size;
  }

  /** Returns the function that ends the subscription. */
  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  publish(event: ServerEvent | "closed"): void {
    for (const listener of this.#listeners) listener(event);
  }
}
