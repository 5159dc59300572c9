import { inCore } from "../guard.ts";

// prettier-ignore
export const guards = [
  ...inCore("scan/scan", [
    ["files are listed before manifests", "const entries = await store.list(root, { signal }); const links = await examineLinks(table, entries); const { history, missing } = await findLastingMissing( table, await readHistory(table, known, latestAmong(entries)),",
      "const early = await readHistory(table, known); const entries = await store.list(root, { signal }); const links = await examineLinks(table, entries); const { history, missing } = await findLastingMissing(table, early,", "races-collectors", "takes the files first"],
  ]),
  ...inCore("scan/list-manifests", [
    ["retired manifests are listed before the others", "...before, ...after",
      "...after", "races-collectors", "puts back between"],
    ["retired manifests are listed after the others", "...before, ...after",
      "...before", "races-collectors", "sets aside between"],
  ]),
  ...inCore("scan/history", [
    ["a vanished manifest means a new listing", "!known.manifests.some(({ vanished }) => vanished)",
      "true", "races-collectors", "list again"],
    ["a latest version that went back means a new listing", "wentBack ? looks < MAX_LOOKS",
      "wentBack ? false", "races-collectors", "is repeated"],
    ["a dangling ref means a new listing", "dangling.length > 0 ||", "", "races-collectors", "is repeated"],
    ["a dangling read lease means a new listing", "|| !leasesFound", "", "races-collectors", "is repeated"],
    ["a read lease pins later versions too", "Number(each.version) <= version.version",
      "Number(each.version) === version.version", "leases", "all later ones"],
    ["a read lease pins its own branch", "each.branch === version.branch &&", "", "leases", "own branch"],
    ["a lapsed read lease pins nothing", 'kind === "read" && !lapsed',
      'kind === "read"', "leases", "once it has lapsed"],
  ]),
  ...inCore("scan/missing-files", [
    ["a missing file is looked for again in newer history", "looks < 5",
      "false", "races-collectors", "no cause for a refusal"],
  ]),
  ...inCore("store/local-listing", [
    ["a manifest that vanishes from a directory means a new reading", "if (!manifestVanished) break;",
      "break;", "races-collectors", "names were read"],
  ]),
];
