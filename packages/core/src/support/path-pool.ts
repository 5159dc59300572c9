import { Column } from "./column.ts";
import { checkHeapRoom } from "./heap-room.ts";

/** Up to this many paths a `Map` is faster, as it need not wait for V8 to compile it. */
const MOST_IN_MAP = 16_384;
const MAX_LOAD = 0.7;
/** A string's header and padding, and what a scan and its plan hold on the heap for each file. */
const BYTES_BESIDE_TEXT = 60;
const CHECK_ROOM_EVERY = 65_536;

/**
 * Holds each path once and numbers it, however many listings, manifests and records have it. A `Map` takes
 * three times the room, and ends at 2^24 entries. Nothing is ever removed, so a pool serves one call on one table.
 */
export class PathPool {
  readonly #paths = Column.ofValues<string>();
  readonly #hashes = Column.ofIntegers();
  #map: Map<string, number> | undefined = new Map();
  /** What takes the map's place: a hash table with linear probing. A slot holds 0, or what `entryOf` gives. */
  #slots = new Int32Array(0);
  #count = 0;
  #heapBytes = 0;
  /** Mostly the path that is looked up is the one that was last read or looked up. */
  #lastPath: string | undefined;
  #lastId = -1;

  /** Paths are numbered from 0 to below this. */
  get size(): number {
    return this.#count;
  }

  /** About what their files take of the heap. */
  get heapBytes(): number {
    return this.#heapBytes;
  }

  pathOf(id: number): string {
    this.#lastId = id;
    return (this.#lastPath = this.#paths.get(id)!);
  }

  /** -1 if the pool does not have it. */
  idOf(path: string): number {
    if (this.#map) return this.#map.get(path) ?? -1;
    if (path === this.#lastPath) return this.#lastId;
    return this.#remember(path, this.#idAt(this.#slotOf(path, hashOf(path))));
  }

  /** Returns its number, which is a new one only for a new path. */
  add(path: string): number {
    if (this.#map) return this.#map.get(path) ?? this.#addToMap(this.#map, path);
    if (path === this.#lastPath && this.#lastId >= 0) return this.#lastId;
    const hash = hashOf(path);
    const slot = this.#slotOf(path, hash);
    if (this.#slots[slot] !== 0) return this.#remember(path, this.#idAt(slot));
    const id = this.#remember(path, this.#count++);
    this.#paths.set(id, path);
    this.#hashes.set(id, hash);
    this.#slots[slot] = entryOf(id, hash, this.#slots.length);
    this.#heapBytes += path.length + BYTES_BESIDE_TEXT;
    if (this.#count > this.#slots.length * MAX_LOAD) this.#rebuild(2 * this.#slots.length);
    if (this.#count % CHECK_ROOM_EVERY === 0) checkHeapRoom(this.#heapBytes, this.#count);
    return id;
  }

  #addToMap(map: Map<string, number>, path: string): number {
    const id = this.#count++;
    this.#paths.set(id, path);
    if (map.set(path, id).size === MOST_IN_MAP) {
      for (const [each, itsId] of map) this.#hashes.set(itsId, hashOf(each));
      this.#map = undefined;
      this.#rebuild(4 * MOST_IN_MAP);
    }
    return id;
  }

  #remember(path: string, id: number): number {
    this.#lastPath = path;
    return (this.#lastId = id);
  }

  /** The slot that has the path, or the empty one that would. */
  #slotOf(path: string, hash: number): number {
    const slots = this.#slots;
    const lowBits = slots.length - 1;
    for (let slot = hash & lowBits; ; slot = (slot + 1) & lowBits) {
      const id = this.#idAt(slot);
      if (id < 0 || (((slots[slot]! ^ hash) & ~lowBits) === 0 && this.#paths.get(id) === path)) return slot;
    }
  }

  /** -1 for an empty slot. */
  #idAt(slot: number): number {
    return (this.#slots[slot]! & (this.#slots.length - 1)) - 1;
  }

  #rebuild(slotCount: number): void {
    const slots = new Int32Array(slotCount);
    for (let id = 0; id < this.#count; id++) {
      const hash = this.#hashes.get(id);
      let slot = hash & (slots.length - 1);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = entryOf(id, hash, slotCount);
    }
    this.#slots = slots;
  }
}

/**
 * The number plus one, which is below the count of slots, and the hash's bits above it. They let a search pass most
 * other paths without reading them, which in a large pool is a cache miss each.
 */
const entryOf = (id: number, hash: number, slotCount: number): number => (hash & ~(slotCount - 1)) | (id + 1);

/** FNV-1a, with the high bits folded into the low ones that choose the slot. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x1000193);
  return hash ^ (hash >>> 15);
}
