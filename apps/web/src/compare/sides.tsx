import type { ReactNode } from "react";

export const SIDES = [
  { key: "a", letter: "A", color: "--policy-a" },
  { key: "b", letter: "B", color: "--policy-b" },
] as const;

export type Side = (typeof SIDES)[number];

/** Pairs what the server answered for each policy with its letter and colour. */
export function bySide<T>(answers: readonly T[]): (T & { side: Side })[] {
  return SIDES.flatMap((side, index) => (answers[index] ? [{ ...answers[index], side }] : []));
}

export function SideName({ side, children }: { side: Side; children: ReactNode }) {
  return (
    <span className="side-name">
      <span className="side" style={{ background: `var(${side.color})` }}>
        {side.letter}
      </span>{" "}
      {children}
    </span>
  );
}
