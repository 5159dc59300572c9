import type { Store } from "@lancegc/core";
import {
  firstInUse,
  listOfParts,
  spellingsOf,
  withStorageOptions,
} from "@lancegc/core/internal-object-store";
import { bucketFindings } from "./bucket-findings.ts";
import { Connection } from "./connection.ts";
import { DELETE_BATCH_SIZE, deleteObjects } from "./deleting.ts";
import { isInUse, listBelow, listChildren, statObject } from "./listing.ts";
import { normalise, objectAt } from "./location.ts";
import { readObject, readObjectRange } from "./reading.ts";
import { settingsFrom, type GcsStoreOptions } from "./settings.ts";
import { uploadObject } from "./uploading.ts";
import { mainName } from "./variables.ts";
import { copyObject, moveObject, moveObjectIfAbsent, touchObject, writeObject } from "./writing.ts";

/** Google Cloud Storage, through its XML API. It needs no closing. */
export function gcsStore(options: GcsStoreOptions = {}): Store {
  const settings = settingsFrom(options, withStorageOptions(process.env, options.storageOptions, mainName));
  const connection = new Connection(settings);
  return {
    concurrency: settings.concurrency,
    deleteBatchSize: DELETE_BATCH_SIZE,
    abilities: {
      billsRequests: true,
      deletesInParallel: true,
      reportsAbsentDeletes: true,
      isMountedDisk: false,
    },
    now: () => Promise.resolve(connection.now()),
    resolve: async (uri) => firstInUse(spellingsOf(uri, normalise), (each) => isInUse(connection, each)),
    children: (directory, call) => listChildren(connection, directory, call),
    list: listOfParts((directory, call) => listBelow(connection, directory, call)),
    stat: (path, call) => statObject(connection, path, { signal: call?.signal }),
    read: (path, call) => readObject(connection, path, call),
    readRange: (path, call) => readObjectRange(connection, path, call),
    write: (path, bytes) => writeObject(connection, path, bytes),
    create: (path, bytes) => writeObject(connection, path, bytes),
    upload: (path, content) => uploadObject(connection, path, content),
    copy: (from, to, { sizeBytes }) => copyObject(connection, from, to, sizeBytes),
    touch: (path) => touchObject(connection, path),
    move: (from, to) => moveObject(connection, from, to),
    moveIfAbsent: (from, to) => moveObjectIfAbsent(connection, from, to),
    delete: (targets) => deleteObjects(connection, targets),
    removeDirectory: () => Promise.resolve(),
    findings: (root) => bucketFindings(connection, objectAt(root).bucket),
  };
}
