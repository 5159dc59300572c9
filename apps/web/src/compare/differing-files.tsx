import type { Comparison } from "@lancegc/api/contract";
import { Equal } from "lucide-react";
import { formatBytes, plural } from "../format/quantities.ts";
import { StateLabel } from "../states/states.tsx";
import { Verdict } from "../table/verdict.tsx";
import { Bytes } from "../ui/bytes.tsx";
import { DataTable, Pager, usePage } from "../ui/data-table.tsx";
import { Empty } from "../ui/empty.tsx";
import { Panel } from "../ui/panel.tsx";
import { bySide, SideName } from "./sides.tsx";

export function DifferingFiles({ comparison: { differences, policies } }: { comparison: Comparison }) {
  const { fileCount, bytes, files } = differences;
  const [page, pager] = usePage(files, 8);
  if (fileCount === 0) {
    return (
      <Panel title="Differing files">
        <Empty icon={Equal} title="The policies agree on every file now">
          They may part later: a rule with a window or an age acts only on what is older than that.
        </Empty>
      </Panel>
    );
  }
  const head = (
    <>
      <th>File</th>
      <th className="number">Size</th>
      {bySide(policies).map(({ side, name }) => (
        <th key={side.key} className="wide-only">
          <SideName side={side}>{name}</SideName>
        </th>
      ))}
    </>
  );
  const hint = `${plural(fileCount, "file")}, ${formatBytes(bytes)}, that one policy deletes now and the other keeps.`;
  return (
    <Panel
      title="Differing files"
      hint={files.length < fileCount ? `${hint} These are the largest.` : hint}
      flush
    >
      <DataTable label="Differing files" head={head}>
        {page.map(({ path, state, sizeBytes, verdicts }) => (
          <tr key={path}>
            <th scope="row" className="path">
              <div className="stack tighter">
                <code>{path}</code>
                <StateLabel state={state} />
                {bySide(verdicts).map((verdict) => (
                  <div key={verdict.side.key} className="narrow-only">
                    <SideName side={verdict.side}>
                      <Verdict of={verdict} />
                    </SideName>
                  </div>
                ))}
              </div>
            </th>
            <td className="number">
              <Bytes value={sizeBytes} />
            </td>
            {verdicts.map((verdict, index) => (
              <td key={index} className="wide-only">
                <Verdict of={verdict} />
              </td>
            ))}
          </tr>
        ))}
      </DataTable>
      <Pager {...pager} />
    </Panel>
  );
}
