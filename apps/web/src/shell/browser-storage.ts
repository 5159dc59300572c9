// A browser that blocks storage throws on the mere access. The page then works, and forgets on reload.
type Area = "localStorage" | "sessionStorage";

export function remembered(area: Area, key: string): string | null {
  try {
    return window[area].getItem(key);
  } catch {
    return null;
  }
}

export function remember(area: Area, key: string, value: string | null): void {
  try {
    if (value === null) window[area].removeItem(key);
    else window[area].setItem(key, value);
  } catch {
    // See above.
  }
}
