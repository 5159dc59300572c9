import { GetBucketVersioningCommand } from "@aws-sdk/client-s3";
import type { Finding } from "@lancegc/core";
import type { Connection } from "./connection.ts";

/** `sawVersionId` stands in for the bucket's own answer, which takes a permission that few roles have. */
export async function versioningFindings(
  connection: Connection,
  Bucket: string,
  sawVersionId: boolean,
): Promise<Finding[]> {
  const status = await connection.run("look at", `s3://${Bucket}`, ({ client }) =>
    client.send(new GetBucketVersioningCommand({ Bucket })).then(
      ({ Status }) => Status,
      () => undefined,
    ),
  );
  if (status === undefined && !sawVersionId) return [];
  const message =
    status === "Suspended"
      ? `The bucket ${Bucket} once kept versions, so deleting a file from that time frees no space.`
      : `The bucket ${Bucket} keeps versions, so deleting a file hides it and frees no space.`;
  return [
    {
      code: "versioned-bucket",
      message,
      evidence: [status ? `Versioning is ${status.toLowerCase()}.` : "The table's objects have version ids."],
      advice:
        "Add a lifecycle rule that expires noncurrent versions and expired delete markers under the table's prefix.",
    },
  ];
}
