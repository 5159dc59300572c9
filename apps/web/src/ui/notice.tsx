import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

export type Tone = "good" | "warn" | "bad" | "info" | "plain";

// A tone always comes with a shape, so that colour is never the only sign.
const ICONS = { good: CircleCheck, warn: TriangleAlert, bad: CircleAlert, info: Info, plain: Info };

export function Notice(props: { tone: Tone; title: string; action?: ReactNode; children?: ReactNode }) {
  const Icon = ICONS[props.tone];
  return (
    <div className={`notice ${props.tone}`} role={props.tone === "bad" ? "alert" : "status"}>
      <Icon />
      <div className="text">
        <strong>{props.title}</strong>
        {props.children && <div className="small">{props.children}</div>}
      </div>
      {props.action}
    </div>
  );
}

export function Badge({ tone, title, children }: { tone: Tone; title?: string; children: ReactNode }) {
  const Icon = ICONS[tone];
  return (
    <span className={`badge ${tone}`} title={title}>
      {tone !== "plain" && tone !== "info" && <Icon />}
      {children}
    </span>
  );
}
