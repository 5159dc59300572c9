import type { ReactNode } from "react";
import type { Tone } from "./notice.tsx";

/** One headline figure, inside a `<dl className="stats">`. */
export function Stat(props: { label: string; note?: ReactNode; tone?: Tone; children: ReactNode }) {
  return (
    <div className="stat">
      <dt>{props.label}</dt>
      <dd className={props.tone ? `value toned ${props.tone}` : "value"}>{props.children}</dd>
      {props.note && <dd className="note">{props.note}</dd>}
    </div>
  );
}

/** One line of a `<dl className="facts">`. */
export function Fact({ label, children }: { label: ReactNode; children: ReactNode }) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}
