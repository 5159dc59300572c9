// A rule of your own: history that a downstream job has not read yet must stay.
//   node examples/custom-rule.ts <table> <the last version that the job has read>
import { apply, plan, scan, type Rule } from "@lancegc/core";
import { retainFor } from "@lancegc/policies";

/** A veto outranks every release, so this holds whatever the other rules say. */
function keepFrom(cursor: number): Rule {
  return {
    name: "keepFrom",
    assumption: "Nothing: it only keeps versions.",
    judgeVersion: ({ branch, version }) =>
      branch === null && version >= cursor
        ? { verdict: "veto", reason: `the export has only reached version ${cursor}` }
        : undefined,
  };
}

const [uri, cursor = ""] = process.argv.slice(2);
if (!uri || !/^\d+$/.test(cursor)) throw new Error("Give a table and a version number.");

const planned = plan(await scan(uri), { rules: [retainFor("1h"), keepFrom(Number(cursor))] });
for (const { version, verdict, reason } of planned.versions) console.log(`${version}: ${verdict}, ${reason}`);
const { freed } = await apply(planned);
console.log(`Freed ${freed.bytes} bytes.`);
