#!/usr/bin/env node
// Written in old syntax, so that a Node too old for the bundle gets as far as the message.
import fs from "fs";
import module from "module";

const [major, minor] = process.versions.node.split(".").map(Number);
const bundle = new URL("../dist/main.js", import.meta.url);

if (major < 20 || (major === 20 && minor < 3)) {
  console.error(`lancegc needs Node.js 20.3 or later, and this is ${process.version}.`);
  process.exit(1);
}
if (!fs.existsSync(bundle)) {
  console.error("lancegc is not built yet: run `npm run build` in its checkout.");
  process.exit(1);
}
if (module.enableCompileCache) module.enableCompileCache();
void import(bundle.href);
