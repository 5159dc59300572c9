// The least that any collector in Node must do: floor.js <database> list|read|unlink
// `list` looks at every file, `read` also reads every manifest, and `unlink` also deletes every file.
import { closeSync, lstatSync, openSync, readdirSync, readSync, unlinkSync } from "node:fs";

const [database, work] = process.argv.slice(2);
const buffer = Buffer.allocUnsafeSlow(4 << 20);
for (const directory of ["_versions", "_transactions", "_deletions", "data"]) {
  const path = `${database}/t.lance/${directory}`;
  for (const name of lstatSync(path, { throwIfNoEntry: false }) ? readdirSync(path) : []) {
    const file = `${path}/${name}`;
    const { size } = lstatSync(file);
    if (work !== "list" && name.endsWith(".manifest")) {
      const descriptor = openSync(file);
      for (let read = 0; read < size;) read += readSync(descriptor, buffer);
      closeSync(descriptor);
    }
    if (work === "unlink") unlinkSync(file);
  }
}
