import type { Run } from "@lancegc/api/contract";
import { Badge, type Tone } from "../ui/notice.tsx";

export const RUN_STATUSES: Record<Run["status"], { label: string; tone: Tone }> = {
  running: { label: "Running", tone: "info" },
  ok: { label: "Done", tone: "good" },
  refused: { label: "Refused", tone: "warn" },
  failed: { label: "Failed", tone: "bad" },
  "timed-out": { label: "Timed out", tone: "bad" },
  interrupted: { label: "Interrupted", tone: "warn" },
};

export const TRIGGERS: Record<Run["trigger"], string> = { schedule: "On schedule", manual: "By hand" };

export function RunStatus({ status }: { status: Run["status"] }) {
  return (
    <span className="nowrap">
      <Badge tone={RUN_STATUSES[status].tone}>{RUN_STATUSES[status].label}</Badge>
    </span>
  );
}
