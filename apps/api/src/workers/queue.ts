/** First come, first served, except for those that are passed over. */
export class Queue<Entrant> {
  readonly #waiting = new Set<{ entrant: Entrant; admit: () => void }>();

  wait<T>(entrant: Entrant, signal: AbortSignal, seat: () => T): Promise<T> {
    signal.throwIfAborted();
    return new Promise((done, fail) => {
      const onAbort = (): void => {
        this.#waiting.delete(place);
        fail(signal.reason);
      };
      const admit = (): void => {
        signal.removeEventListener("abort", onAbort);
        done(seat());
      };
      const place = { entrant, admit };
      this.#waiting.add(place);
      signal.addEventListener("abort", onAbort, { once: true });
    });
  }

  /** `judge` says whether to admit an entrant, pass it over, or stop at it. */
  advance(judge: (entrant: Entrant) => "admit" | "skip" | "stop"): void {
    for (const place of this.#waiting) {
      const verdict = judge(place.entrant);
      if (verdict === "stop") return;
      if (verdict === "skip") continue;
      this.#waiting.delete(place);
      place.admit();
    }
  }
}
