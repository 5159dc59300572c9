import type { FileKind, FileState, TableFile } from "../model/inventory.ts";
import type { Ranges } from "../model/ranges.ts";
import { Choices, Column } from "../support/column.ts";
import { PackedList } from "../support/lazy-list.ts";
import type { Listing } from "./listing.ts";

/** Whether it has none of the optional fields but `arrivedMs`. */
const isPlain = ({ own, unit, clonedBy, indexName, overtaken }: TableFile): boolean =>
  (own ?? unit ?? clonedBy ?? indexName ?? overtaken) === undefined;

/** A table's files, packed: what a scan adds to its listing. */
export class FileList extends PackedList<TableFile> {
  /** The few that are kept as the objects that they are, such as those of an index. A change to one lasts. */
  readonly unpacked: TableFile[] = [];
  readonly #listing: Listing;
  /** A position in the listing or, if negative, the complement of one in `unpacked`. */
  readonly #sources = Column.ofIntegers();
  readonly #kinds = new Choices<FileKind>();
  readonly #states = new Choices<FileState>();
  readonly #namedBy = new Choices<Ranges>();

  constructor(listing: Listing) {
    super();
    this.#listing = listing;
  }

  /** `listedAt` is where the listing has the same path, size and times, if it does. */
  add(file: TableFile, listedAt?: number): void {
    const isPacked = listedAt !== undefined && isPlain(file);
    this.#sources.set(this.length, isPacked ? listedAt : ~(this.unpacked.push(file) - 1));
    this.put(this.length, file);
  }

  setState(position: number, state: FileState): void {
    const file = this.at(position);
    file.state = state;
    this.put(position, file);
  }

  protected pack(position: number, { kind, state, namedBy }: TableFile): void {
    if (this.#sources.get(position) < 0) return;
    this.#kinds.set(position, kind);
    this.#states.set(position, state);
    this.#namedBy.set(position, namedBy);
  }

  protected unpack(position: number): TableFile {
    const source = this.#sources.get(position);
    if (source < 0) return this.unpacked[~source]!;
    const { path, sizeBytes, modifiedMs, arrivedMs } = this.#listing.at(source);
    return {
      path,
      sizeBytes,
      modifiedMs,
      arrivedMs,
      kind: this.#kinds.get(position)!,
      state: this.#states.get(position)!,
      namedBy: this.#namedBy.get(position)!,
    };
  }
}
