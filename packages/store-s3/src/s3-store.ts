import type { Store } from "@lancegc/core";
import {
  firstInUse,
  listOfParts,
  spellingsOf,
  withStorageOptions,
} from "@lancegc/core/internal-object-store";
import { Connection } from "./connection.ts";
import { DELETE_BATCH_SIZE, deleteObjects } from "./deleting.ts";
import { isInUse, listBelow, listChildren } from "./listing.ts";
import { normalise, objectAt } from "./location.ts";
import { statObject } from "./looking.ts";
import { readObject, readObjectRange } from "./reading.ts";
import { settingsFrom, type S3StoreOptions } from "./settings.ts";
import { uploadObject } from "./uploading.ts";
import { mainName } from "./variables.ts";
import { versioningFindings } from "./versioning.ts";
import { copyObject, moveObject, moveObjectIfAbsent, touchObject, writeObject } from "./writing.ts";

/** Amazon S3, or a server like it with consistent listings and conditional puts. It needs no closing. */
export function s3Store(options: S3StoreOptions = {}): Store {
  const settings = settingsFrom(options, withStorageOptions(process.env, options.storageOptions, mainName));
  const connection = new Connection(settings);
  const versionedBuckets = new Set<string>();
  return {
    concurrency: settings.concurrency,
    deleteBatchSize: DELETE_BATCH_SIZE,
    abilities: {
      billsRequests: true,
      deletesInParallel: true,
      reportsAbsentDeletes: false,
      isMountedDisk: false,
    },
    now: () => Promise.resolve(connection.now()),
    resolve: async (uri) => firstInUse(spellingsOf(uri, normalise), (each) => isInUse(connection, each)),
    children: (directory, call) => listChildren(connection, directory, call),
    list: listOfParts((directory, call) => listBelow(connection, directory, call)),
    stat: (path, call) => statObject(connection, path, call?.signal),
    async read(path, call) {
      const object = await readObject(connection, path, call);
      if (object?.isVersioned) versionedBuckets.add(objectAt(path).Bucket);
      return object?.bytes;
    },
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
    findings(root) {
      const { Bucket } = objectAt(root);
      return versioningFindings(connection, Bucket, versionedBuckets.has(Bucket));
    },
  };
}
