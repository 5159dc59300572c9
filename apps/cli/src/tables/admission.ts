/** Roughly 100 MB of inventories and plans. */
const MAX_FILES_IN_FLIGHT = 100_000;
/** What a table costs before it has a single file, in files. */
const TABLE_WEIGHT = 30;

export interface Ticket {
  /** The table's listing had this many files. */
  weigh(fileCount: number): void;
  /** The table now waits for leases, its grace or a search for clones, so another may start. */
  park(): void;
  leave(): void;
}

/**
 * Decides when the next table starts. Few work at once, but many may wait: their graces then overlap and
 * they share searches for clones, without which a database would take time quadratic in its tables.
 */
export class Admission {
  readonly #maxWorking: number;
  #working = 0;
  #weight = 0;
  #wake: (() => void) | undefined;

  constructor(maxWorking: number) {
    this.#maxWorking = maxWorking;
  }

  /** For one caller at a time. */
  async enter(): Promise<Ticket> {
    while (this.#working >= this.#maxWorking || this.#weight >= MAX_FILES_IN_FLIGHT) {
      await new Promise<void>((wake) => (this.#wake = wake));
    }
    let [working, weight] = [0, 0];
    const become = (nowWorking: number, nowWeight: number): void => {
      this.#working += nowWorking - working;
      this.#weight += nowWeight - weight;
      [working, weight] = [nowWorking, nowWeight];
      this.#wake?.();
    };
    become(1, TABLE_WEIGHT);
    return {
      weigh: (fileCount) => become(working, TABLE_WEIGHT + fileCount),
      park: () => become(0, weight),
      leave: () => become(0, 0),
    };
  }
}
