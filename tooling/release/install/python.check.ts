import { readdirSync } from "node:fs";
import { join } from "node:path";
import { findPython, newTable, pythonEngines, scratchDirectory } from "@lancegc/testing";
import { describe, expect, it } from "vitest";
import { ROOT, run } from "../src/libraries.ts";
import { gitUrl, version } from "./installing.ts";

describe.each([
  ["path", () => join(ROOT, "packages/python")],
  ["git URL", () => `${gitUrl()}#subdirectory=packages/python`],
])("the Python package from a %s", (_, source) => {
  it("is typed, hooks nothing by itself, and takes a lease with no Node", async () => {
    const target = scratchDirectory();
    const python = findPython(pythonEngines.pylance15, "the install check");
    run(python, ["-m", "pip", "install", "--quiet", "--target", target, source()]);
    expect(readdirSync(target)).toContain(`lancegc-${version}.dist-info`);
    expect(readdirSync(target)).not.toContain("sitecustomize.py");
    expect(readdirSync(join(target, "lancegc"))).toContain("py.typed");

    const { uri } = await newTable();
    const code = `import lance, lancegc, os, sys
lancegc.instrument()
lance.dataset(sys.argv[1]).delete("id = 1")
print(os.listdir(sys.argv[1] + "/_lancegc"))
with lancegc.read_lease(sys.argv[1]) as lease: print(lease.version)`;
    expect(run(python, ["-c", code, uri], { env: { PYTHONPATH: target, PATH: "" } })).toBe("['leases']\n2\n");
  });
});
