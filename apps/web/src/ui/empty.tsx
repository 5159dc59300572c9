import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

export function Empty(props: { icon: LucideIcon; title: string; action?: ReactNode; children?: ReactNode }) {
  return (
    <div className="empty">
      <props.icon />
      <strong>{props.title}</strong>
      {props.children && <p className="muted small">{props.children}</p>}
      {props.action}
    </div>
  );
}
