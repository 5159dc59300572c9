import type { ListedPolicy, TableSummary } from "@lancegc/api/contract";
import { useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { hasStatus, read } from "../api/client.ts";
import { idParam, usePolicies, useServer } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { decodePolicy, documentOf, encodePolicy } from "../policy/policy-choice.ts";
import { TokenNeeded } from "../shell/token-form.tsx";
import { useAddress } from "../shell/use-address.ts";
import { ChosenTable, TablePicker } from "../table/table-picker.tsx";
import { TableTrouble } from "../table/table-status.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Notice } from "../ui/notice.tsx";
import { PageHead } from "../ui/page-head.tsx";
import { useDebounced } from "../ui/use-debounced.ts";
import { DifferingFiles } from "./differing-files.tsx";
import { Figures } from "./figures.tsx";
import { PolicyCard } from "./policy-card.tsx";
import { ReplayChart } from "./replay-chart.tsx";
import { Risks } from "./risks.tsx";
import { SIDES } from "./sides.tsx";

const INTERVALS = ["1s", "10s", "1min", "10min", "1h", "6h", "1d"];

export function ComparePage() {
  const { queries } = useSession();
  const policies = usePolicies();
  const [address, change] = useAddress();
  const every = address.get("every") ?? "";
  return (
    <>
      <PageHead
        title="Compare"
        hint="Two policies on one table: now, and replayed over its history. Nothing is deleted."
      >
        <TablePicker />
        <select
          className="input"
          aria-label="Time between replayed passes"
          value={every}
          onChange={(event) => change({ every: event.target.value })}
        >
          <option value="">Passes fitted to the history</option>
          {[...new Set([...INTERVALS, every])].filter(Boolean).map((interval) => (
            <option key={interval} value={interval}>
              A pass every {interval}
            </option>
          ))}
        </select>
        <button
          className="button icon"
          aria-label="Compare again"
          title="Compare again"
          onClick={() => void queries.invalidateQueries({ queryKey: ["comparison"] })}
        >
          <RefreshCw />
        </button>
      </PageHead>
      <ChosenTable>
        {(table) => (
          <Loaded query={policies} what="the policies" height={240}>
            {(data) => <Comparing key={table.id} table={table} listed={data.policies} every={every} />}
          </Loaded>
        )}
      </ChosenTable>
    </>
  );
}

function Comparing({ table, listed, every }: { table: TableSummary; listed: ListedPolicy[]; every: string }) {
  const [address, change] = useAddress();
  const authenticated = useServer().data?.authenticated;
  const values = {
    a: address.get("a") ?? encodePolicy(table.policy),
    b: address.get("b") ?? (table.policy === "lance" ? "default" : "lance"),
  };
  const complete = Object.values(values).every((value) => documentOf(decodePolicy(value), listed));
  return (
    <>
      <div className="columns">
        {SIDES.map((side) => (
          <PolicyCard
            key={side.key}
            side={side}
            value={values[side.key]}
            listed={listed}
            onChange={(value) => change({ [side.key]: value })}
          />
        ))}
      </div>
      {table.status === "refused" ? (
        <TableTrouble table={table} />
      ) : authenticated ? (
        complete && <Results id={table.id} {...values} every={every} />
      ) : (
        <TokenNeeded doing="Comparing policies" />
      )}
    </>
  );
}

function Results({ id, every, ...typed }: { id: string; a: string; b: string; every: string }) {
  const { api } = useSession();
  const [a, b] = [useDebounced(typed.a, 400), useDebounced(typed.b, 400)];
  const query = useQuery({
    queryKey: ["comparison", id, a, b, every],
    queryFn: async ({ signal }) => {
      const json = {
        policies: [a, b].flatMap((value) => decodePolicy(value) ?? []),
        every: every || undefined,
      };
      const comparison = await read(
        api.tables[":id"].comparisons.$post({ param: idParam(id), json }, { init: { signal } }),
      );
      return { comparison, compared: [a, b] };
    },
    placeholderData: (previous) => previous,
    // A replay is real work for the server: it runs when the question changes, or on request.
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
    gcTime: 0,
  });
  if (query.error && hasStatus(query.error, 400)) {
    return (
      <Notice tone="bad" title="These settings cannot be used">
        {query.error.message}
      </Notice>
    );
  }
  const outdated = query.isFetching || a !== typed.a || b !== typed.b;
  return (
    <Loaded query={query} what="the comparison" height={420}>
      {({ comparison, compared }) => (
        <div className={outdated ? "stack outdated" : "stack"} aria-busy={outdated}>
          {query.error && (
            <Notice tone="bad" title="Could not compare again">
              {query.error.message}
            </Notice>
          )}
          <div className="columns">
            <ReplayChart replay={comparison.replay} />
            <Figures comparison={comparison} tableId={id} compared={compared} />
          </div>
          <Risks comparison={comparison} />
          <DifferingFiles comparison={comparison} />
        </div>
      )}
    </Loaded>
  );
}
