import { inCore, type Guard } from "../guard.ts";

/** What decides that a file is needed. */
export const guards: Guard[] = [
  ...inCore("scan/classify", [
    [
      "a clone pins its files",
      "clones.borrowersOf(found.key)",
      "undefined",
      "beyond-native",
      "leaves the clone readable",
    ],
    [
      "the ledger's sizes must match",
      "evidence.get(path) === sizeBytes",
      "evidence.has(path)",
      "stored-formats",
      "size has changed",
    ],
    [
      "the ledger must know the whole unit",
      "unverifiedUnits.has(file.unit ?? file.path)",
      "false",
      "stored-formats",
      "gained a file",
    ],
  ]),
  ...inCore("scan/catalog", [
    [
      "names match whatever their base",
      "based.get(key) ?? catalog.names.get(key)",
      "catalog.names.get(key)",
      "sample-tables",
      "reads as before",
    ],
  ]),
  ...inCore("records/ledger", [
    [
      "a ledger ahead of the table is no evidence",
      "(sizes.get(key) ?? 0) > latest",
      "false",
      "stored-formats",
      "ahead of the manifests",
    ],
  ]),
  ...inCore("scan/clone-search", [
    [
      "a clone once seen is looked for again",
      "known.length > 0",
      "false",
      "beyond-native",
      "one pass has seen",
    ],
    [
      "a known clone out of reach refuses",
      "known.includes(other.root)",
      "false",
      "beyond-native",
      "one pass has seen",
    ],
    [
      "a damaged record of clones refuses",
      "if (!understood)",
      "if (false)",
      "stored-formats",
      "record of clones",
    ],
  ]),
  ...inCore("records/known-clones", [
    [
      "a distant clone is recorded",
      "await writeSealed(table, KNOWN_CLONES_PATH, KNOWN_CLONES_FORMAT, rows);",
      "",
      "beyond-native",
      "one pass has seen",
    ],
  ]),
  ...inCore("apply/confirm", [
    [
      "a held lease outranks a short age",
      "&& mayBeInFlight &&",
      "&& false &&",
      "beyond-native",
      "outlasts the wait",
    ],
  ]),
  ...inCore("scan/refs", [
    ["a fork point is pinned", "version: fork.parentVersion", "version: 0", "sample-tables", "fork point"],
  ]),
  ...inCore("scan/history", [
    ["a detached version is pinned", 'role === "detached" ? [{', "false ? [{", "sample-tables", "detached"],
  ]),
  ...inCore("format/layout", [
    ["sidecars follow their data file", "key: `${stem}.lance`", "key: stem", "sample-tables", "blob-v2"],
    [
      "only Lance's names are judged",
      "/^data\\/[\\w-][\\w.-]*\\.lance$/",
      "/^data\\/./",
      "beyond-native",
      "stranger's files",
    ],
  ]),
  ...inCore("plan/plan-versions", [
    [
      "the kept versions are unbroken",
      "run && freeAtMs < run.freeAtMs",
      "false",
      "beyond-native",
      "after a kept one",
    ],
    [
      "a pin outranks the rules",
      'pin && version.role !== "latest"',
      "false",
      "beyond-native",
      "planned = reported",
    ],
    [
      "the window counts from being superseded",
      "Math.max(nextCommitMs, committedAtMs)",
      "committedAtMs",
      "beyond-native",
      "long idle",
    ],
  ]),
  ...inCore("plan/decide", [
    ["a veto outranks a release", "veto ?? release", "release ?? veto", "beyond-native", "after a kept one"],
    [
      "a rule's answer is checked",
      "if (valid) return judgement;",
      "return judgement;",
      "refusals",
      "fails the plan",
    ],
  ]),
  ...inCore("plan/plan", [
    [
      "a unit is as young as its newest file",
      "const { sizeBytes, modifiedMs } = unit ?? file;",
      "const { sizeBytes, modifiedMs } = file;",
      "beyond-native",
      "as young as",
    ],
  ]),
];
