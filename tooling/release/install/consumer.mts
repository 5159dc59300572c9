// A user's program: compiled against the installed tarballs, then run. Its argument is a table.
import { compareNow } from "@lancegc/compare";
import {
  collect,
  LancegcError,
  scan,
  storeFor,
  withWriteLease,
  type Report,
  type Store,
} from "@lancegc/core";
import { presetPolicy, retainFor, singleWriter } from "@lancegc/policies";
import { s3Store } from "@lancegc/store-s3";

const uri = process.argv[2]!;
const comparison = compareNow(await scan(uri), [presetPolicy("default"), presetPolicy("lance")]);
const leased: string = await withWriteLease(uri, () => "leased");
const report: Report = await collect(uri, { rules: [retainFor("0s"), singleWriter()], grace: "0s" });
const error = await scan(`${uri}-absent`).catch((thrown: unknown) => thrown);
// Making a store sends no request.
const stores: Store[] = [s3Store(), await storeFor("s3://bucket")];

// @ts-expect-error The types are there, and are not `any`.
export const mistaken = () => retainFor(true);

console.log(
  JSON.stringify({
    policyCount: comparison.policies.length,
    leased,
    expiredVersionCount: report.expiredVersionCount,
    errorCode: error instanceof LancegcError && error.code,
    batchSizes: stores.map(({ deleteBatchSize }) => deleteBatchSize),
  }),
);
