import type { Store } from "@lancegc/core";

export interface StoreCall {
  method: keyof Store;
  /** Every path among the arguments. */
  paths: string[];
}

function pathsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(pathsIn);
  return typeof value === "object" && value !== null && "path" in value ? pathsIn(value.path) : [];
}

/** Wraps a real store. `before` runs ahead of each operation, and can pause it or fail it. */
export function interceptStore(store: Store, before: (call: StoreCall) => void | Promise<void>): Store {
  return new Proxy(store, {
    get(target, method: keyof Store) {
      const member: unknown = Reflect.get(target, method);
      if (typeof member !== "function") return member;
      return async (...args: unknown[]) => {
        if (method !== "now") await before({ method, paths: pathsIn(args) });
        return Reflect.apply(member, target, args);
      };
    },
  });
}
