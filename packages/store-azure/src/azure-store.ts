import type { Store } from "@lancegc/core";
import { firstInUse, listOfParts, spellingsOf } from "@lancegc/core/internal-object-store";
import { BATCH_SIZE } from "./batch.ts";
import { Connection } from "./connection.ts";
import { deleteBlobs, removeDirectory } from "./deleting.ts";
import { hasChildren, listBelow, listChildren } from "./listing.ts";
import { normalise } from "./location.ts";
import { copyBlob, moveBlob, moveBlobIfAbsent } from "./moving.ts";
import { readBlob, readBlobRange, statBlob } from "./reading.ts";
import { softDeleteFindings, versioningFinding } from "./retention.ts";
import { settingsFrom, type AzureStoreOptions } from "./settings.ts";
import { touchBlob, uploadBlob, writeBlob } from "./writing.ts";

/** Azure Blob Storage, with or without a hierarchical namespace. It needs no closing. */
export function azureStore(options: AzureStoreOptions = {}): Store {
  const settings = settingsFrom(options, process.env);
  const connection = new Connection(settings);
  const versionedAccounts = new Set<string>();
  const isInUse = async (location: string): Promise<boolean> =>
    (await hasChildren(connection, location, { isFirstLook: true })) ||
    connection.blobAt(location).key === "";
  return {
    concurrency: settings.concurrency,
    deleteBatchSize: BATCH_SIZE,
    abilities: {
      billsRequests: true,
      deletesInParallel: true,
      reportsAbsentDeletes: true,
      isMountedDisk: false,
    },
    now: () => Promise.resolve(connection.now()),
    resolve: async (uri) =>
      firstInUse(
        spellingsOf(uri, (each) => normalise(each, settings.account)),
        isInUse,
      ),
    children: (directory, call) => listChildren(connection, directory, call),
    list: listOfParts((directory, call) => listBelow(connection, directory, call)),
    stat: (path, call) => statBlob(connection, path, call?.signal),
    async read(path, call) {
      const blob = await readBlob(connection, path, call);
      if (blob?.isVersioned) versionedAccounts.add(connection.blobAt(path).account.name);
      return blob?.bytes;
    },
    readRange: (path, call) => readBlobRange(connection, path, call),
    write: (path, bytes) => writeBlob(connection, path, bytes),
    create: (path, bytes) => writeBlob(connection, path, bytes),
    upload: (path, content) => uploadBlob(connection, path, content),
    copy: (from, to, { sizeBytes }) => copyBlob(connection, from, to, sizeBytes),
    touch: (path) => touchBlob(connection, path),
    move: (from, to) => moveBlob(connection, from, to),
    moveIfAbsent: (from, to) => moveBlobIfAbsent(connection, from, to),
    delete: (targets) => deleteBlobs(connection, targets),
    removeDirectory: (path) => removeDirectory(connection, path),
    async findings(root) {
      const table = connection.blobAt(root);
      const versioning = versionedAccounts.has(table.account.name) ? [versioningFinding(table)] : [];
      return [...versioning, ...(await softDeleteFindings(connection, root))];
    },
  };
}
