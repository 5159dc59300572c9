import type { TableDetail } from "@lancegc/api/contract";
import { formatCount } from "../format/quantities.ts";
import { formatDuration } from "../format/time.ts";
import { Bytes } from "../ui/bytes.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { Panel } from "../ui/panel.tsx";
import { versionName } from "./verdict.tsx";

const HEAD = (
  <>
    <th>Operation</th>
    <th className="number">Commits</th>
    <th className="number">On disk</th>
  </>
);

export function Growth({ growth }: { growth: NonNullable<TableDetail["growth"]> }) {
  const { operations, earlierBytes, uncommittedBytes, longestWrite: longest } = growth;
  const rows = [
    ...operations,
    { operation: "Expired commits", commitCount: null, bytes: earlierBytes },
    { operation: "Never committed", commitCount: null, bytes: uncommittedBytes },
  ].filter(({ bytes }) => bytes > 0);
  const hint =
    longest && `The longest write took ${formatDuration(longest.delayMs)} (${versionName(longest)}).`;
  return (
    <Panel title="What wrote the bytes" hint={hint} flush>
      <DataTable label="Bytes by operation" head={HEAD}>
        {rows
          .toSorted((a, b) => b.bytes - a.bytes)
          .map(({ operation, commitCount, bytes }) => (
            <tr key={operation}>
              <th scope="row">{commitCount === null ? <em>{operation}</em> : operation}</th>
              <td className="number muted">{commitCount === null ? "–" : formatCount(commitCount)}</td>
              <td className="number">
                <Bytes value={bytes} />
              </td>
            </tr>
          ))}
      </DataTable>
    </Panel>
  );
}
