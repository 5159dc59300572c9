import type { TableSummary } from "@lancegc/api/contract";
import { usePolicies, useServer, useTables } from "../api/queries.ts";
import { decodePolicy, encodePolicy } from "../policy/policy-choice.ts";
import { PolicyPicker } from "../policy/policy-picker.tsx";
import { RunDetails, useRun } from "../runs/run-details.tsx";
import { TokenNeeded } from "../shell/token-form.tsx";
import { useAddress } from "../shell/use-address.ts";
import { ChosenTable, TablePicker } from "../table/table-picker.tsx";
import { TableTrouble } from "../table/table-status.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Notice } from "../ui/notice.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { Preview } from "./preview.tsx";
import { Steps } from "./steps.tsx";

export function CollectPage() {
  const [address, change] = useAddress();
  const listed = usePolicies().data?.policies;
  const own = useTables().data?.tables.find(({ id }) => id === address.get("table"))?.policy;
  const policy = address.get("policy");
  const runId = address.get("run");
  return (
    <>
      <PageHead
        title="Collect"
        hint="See exactly what a policy would delete. Nothing goes until you confirm."
      >
        <TablePicker />
        {listed && own !== undefined && (
          <PolicyPicker
            label="Policy"
            value={policy ?? encodePolicy(own)}
            listed={listed}
            onChange={(value) => change({ policy: value, run: null })}
          />
        )}
      </PageHead>
      {runId ? (
        <Running id={runId} />
      ) : (
        <ChosenTable>
          {/* The key discards a plan, and any open confirmation, when the table or the policy changes. */}
          {(table) => (
            <Planning
              key={`${table.id} ${policy}`}
              table={table}
              policy={policy}
              onStart={(run) => change({ run })}
            />
          )}
        </ChosenTable>
      )}
    </>
  );
}

function Planning(props: { table: TableSummary; policy: string | null; onStart: (runId: number) => void }) {
  const authenticated = useServer().data?.authenticated;
  const policy = props.policy === null ? undefined : decodePolicy(props.policy);
  if (props.table.status === "refused") return <TableTrouble table={props.table} />;
  if (!authenticated) return <TokenNeeded doing="Collecting" />;
  // Never fall back to the table's own policy: it may delete more than the one that was meant.
  if (props.policy !== null && policy === undefined) {
    return (
      <Notice tone="bad" title="The policy in this link is damaged">
        Choose one from the list.
      </Notice>
    );
  }
  return <Preview table={props.table} policy={policy} onStart={props.onStart} />;
}

function Running({ id }: { id: string }) {
  const run = useRun(id);
  return (
    <>
      <Steps at={!run.data || run.data.status === "running" ? "Collect" : "Result"} />
      <Loaded query={run} what="the run" height={320}>
        {(data) => <RunDetails run={data} />}
      </Loaded>
    </>
  );
}
