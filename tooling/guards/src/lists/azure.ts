// The safety model's promises, where Azure needs checks of its own.
import { inCore, inPackage } from "../guard.ts";

// prettier-ignore
export const guards = [
  ...inPackage("store-azure", "on Azure, only the file that was listed is deleted", [
    ["deleting", 'headers: { "if-match": etag },', "", "azure", "replaced as it is copied"],
    ["deleting", 'entry?.type === "directory" &&', "entry &&", "azure", "removes no file as a directory"],
    ["deleting", "!(await hasChildren(connection, path))", "true", "azure", "folder marker"],
  ]),
  ...inPackage("store-azure", "on Azure, a moved file is always in one place", [
    ["moving", 'if (started === "pending") await awaitCopy(connection, to);', "", "azure", "copy in the background"],
    ["moving", 'started === "missing" && (await statBlob(connection, path))', "false", "azure", "could not read"],
    ["entries", "Number(copySize) > 0", "false", "azure", "copy unfinished"],
  ]),
  ...inPackage("store-azure", "on Azure, only a whole answer from the account counts", [
    ["listing", "|| nextMarker === undefined", "", "azure", "without its end mark"],
    ["failure", 'hasCode(error, "BlobNotFound", "PathNotFound")', "failureOf(error).status === 404", "azure", "own word"],
    ["connection", 'if (answer.headers["x-ms-request-id"])', "if (answer)", "azure", "own word"],
    ["settings", "if (isOwn)", "if (endpoint)", "packages/store-azure/src/settings", "one account's endpoint"],
  ]),
  ...inCore("an absence is a request's own work only if the request may have acted", [
    ["object-store/request-queue", "mayHaveActed ||= isPrepared", "mayHaveActed &&= isPrepared", "azure", "answers were lost"],
    ["object-store/request-queue", "&& !wasDeclined(failure)", "", "azure", "that was declined"],
  ]),
];
