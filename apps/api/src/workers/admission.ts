import { Queue } from "./queue.ts";

const MAX_WORKING = 4;
/** Roughly 30 MB of inventories and plans. */
const MAX_FILES_IN_FLIGHT = 30_000;
/** What a job costs before its table has a single file, in files. */
const JOB_WEIGHT = 100;
const MIN_SILENCE_MS = 2000;
/** Fewer than a worker has threads, so that a dead mount cannot take them all. */
const MAX_SILENT_IN_GROUP = 32;

export interface Applicant {
  /** Jobs that are likely to hang together: those of one root. */
  group: string;
  fileCount: number;
  /** How long such a job took the last time. */
  usualMs: number;
}

export interface Seat {
  /** The job is alive. It is working, or else expects to wait this long without a word. */
  heard(waitMs?: number): void;
  leave(): void;
}

type SeatState = "working" | "waiting" | "silent" | "gone";

/**
 * Decides when a job may start in a shared process. Few work at once, but many may wait: their graces then
 * overlap and they share searches for clones. A job that has gone silent may be hung, and gives up its room.
 */
export class Admission {
  readonly #queue = new Queue<Applicant>();
  readonly #silentIn = new Map<string, number>();
  #working = 0;
  #weight = 0;

  /** Rejects with the signal's reason if it aborts before there is room. */
  enter(applicant: Applicant, signal: AbortSignal): Promise<Seat> {
    const seat = this.#queue.wait(applicant, signal, () => this.#seat(applicant));
    this.#advance();
    return seat;
  }

  #advance(): void {
    this.#queue.advance(({ group }) => {
      if (this.#working >= MAX_WORKING || this.#weight >= MAX_FILES_IN_FLIGHT) return "stop";
      return (this.#silentIn.get(group) ?? 0) < MAX_SILENT_IN_GROUP ? "admit" : "skip";
    });
  }

  #seat({ group, fileCount, usualMs }: Applicant): Seat {
    // One large table leaves room for small ones beside it.
    const weight = Math.min(JOB_WEIGHT + fileCount, MAX_FILES_IN_FLIGHT / 2);
    let state: SeatState = "working";
    const count = (sign: 1 | -1): void => {
      if (state === "working") this.#working += sign;
      if (state === "working" || state === "waiting") this.#weight += sign * weight;
      if (state === "silent") this.#silentIn.set(group, (this.#silentIn.get(group) ?? 0) + sign);
    };
    const become = (next: SeatState): void => {
      count(-1);
      state = next;
      count(1);
      this.#advance();
    };
    const onSilence = (): void => become("silent");
    let silence = setTimeout(onSilence, MIN_SILENCE_MS + 2 * usualMs);
    count(1);
    return {
      heard(waitMs) {
        clearTimeout(silence);
        silence = setTimeout(onSilence, MIN_SILENCE_MS + 2 * usualMs + (waitMs ?? 0));
        become(waitMs === undefined ? "working" : "waiting");
      },
      leave() {
        clearTimeout(silence);
        become("gone");
      },
    };
  }
}
