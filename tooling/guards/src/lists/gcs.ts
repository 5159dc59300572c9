// The store for Google Cloud Storage.
import { inCore, inPackage } from "../guard.ts";

const OWN = "packages/store-gcs/src/gcs-store";

// prettier-ignore
export const guards = [
  ...inPackage("store-gcs", "only the file that was listed is deleted", [
    ["deleting", "deleteAlone(connection, path, entry.generation)", "deleteAlone(connection, path)", OWN, "as its delete is sent"],
    ["deleting", "!entry || entry.etag !== etag", "!entry", OWN, "as its delete is sent"],
    ["writing", 'if (!isAsListed) return "changed";', "", OWN, "before its move"],
    ["writing", "from.path, source.generation)", "from.path)", OWN, "at the delete of"],
    ["deleting", "&& (await statObject(connection, path))", "", OWN, "fails its condition"],
  ]),
  ...inPackage("store-gcs", "a broken lease never comes back", [
    ["writing", '"x-goog-if-generation-match": entry.generation,', "", OWN, "undoing a delete"],
  ]),
  ...inPackage("store-gcs", "a commit replaces no file", [
    ["uploading", "...IF_ABSENT,", "", OWN, "appears during a long upload"],
    ["writing", "there && Buffer.compare(there, bytes) === 0", "there", OWN, "look failed"],
  ]),
  ...inPackage("store-gcs", "a failure is never taken for an absence", [
    ["reading", 'codeOf(error) !== "NoSuchKey"', "false", OWN, "a bare 404"],
    ["listing", 'isTruncated === "true" && !nextToken', "false", OWN, "no way on"],
  ]),
  ...inPackage("maintain", "a purge names what the store keeps", [
    ["purge/outside-holders", 'code === "soft-delete"', "false", "gcs", "warns of soft delete"],
  ]),
  ...inCore("a request that got no token cannot have acted", [
    ["object-store/request-queue", "isPrepared &&", "", OWN, "request for a token"],
  ]),
];
