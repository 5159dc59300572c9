import type { PlanSummary } from "@lancegc/api/contract";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FileCheck } from "lucide-react";
import { useState } from "react";
import { read } from "../api/client.ts";
import { idParam } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { FileList, LARGEST_FIRST } from "../table/file-list.tsx";
import { Empty } from "../ui/empty.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Panel } from "../ui/panel.tsx";
import { Segmented } from "../ui/segmented.tsx";

const VERDICTS = [
  { value: "delete", label: "To delete" },
  { value: "keep", label: "To keep" },
] as const;

export function PlannedFiles({ plan }: { plan: PlanSummary }) {
  const { api } = useSession();
  const [verdict, setVerdict] = useState<"delete" | "keep">(
    plan.reclaimable.fileCount > 0 ? "delete" : "keep",
  );
  const [{ offset, order }, setView] = useState({ offset: 0, order: LARGEST_FIRST });
  const query = { ...order, verdict, offset, limit: 10 };
  const files = useQuery({
    queryKey: ["planned-files", plan.id, query],
    queryFn: () => read(api.plans[":id"].files.$get({ param: idParam(plan.id), query })),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });
  const choose = (next: typeof verdict) => {
    setVerdict(next);
    setView({ offset: 0, order });
  };
  return (
    <Panel
      title="Files"
      actions={<Segmented label="Verdict" options={VERDICTS} value={verdict} onChange={choose} />}
      flush
    >
      <Loaded query={files} what="the plan's files" height={320}>
        {(page) =>
          page.total === 0 ? (
            <Empty icon={FileCheck} title={`No file to ${verdict}`} />
          ) : (
            <FileList
              page={page}
              order={order}
              question="Why"
              onOrder={(next) => setView({ offset: 0, order: next })}
              onOffset={(next) => setView({ offset: next, order })}
            />
          )
        }
      </Loaded>
    </Panel>
  );
}
