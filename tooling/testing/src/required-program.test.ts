import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchDirectory } from "./disk.ts";
import { requiredProgram } from "./required-program.ts";

const program = { suite: "the widget tests", names: ["widget"], setting: "WIDGET", remedy: "Install widget" };
const create = (path) => writeFileSync(path, "", { mode: 0o755 });

test("a missing program is installed, and one that is there is not", () => {
  const PATH = scratchDirectory();
  const install = vi.fn(() => create(join(PATH, "widget")));
  expect(requiredProgram({ ...program, install }, { PATH })).toBe(join(PATH, "widget"));
  expect(requiredProgram({ ...program, install }, { PATH })).toBe(join(PATH, "widget"));
  expect(install).toHaveBeenCalledOnce();
});

test("the setting overrides PATH, and a wrong one is an error", () => {
  const PATH = scratchDirectory();
  create(join(PATH, "widget"));
  create(join(PATH, "other"));
  expect(requiredProgram(program, { PATH, WIDGET: join(PATH, "other") })).toBe(join(PATH, "other"));
  expect(() => requiredProgram(program, { PATH, WIDGET: PATH })).toThrow(/WIDGET is .* not a program/);
});

test("a skip names the suite, the cause and the remedy", () => {
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  const install = () => {
    throw new Error("no network");
  };
  expect(requiredProgram({ ...program, install }, { PATH: scratchDirectory() })).toBeUndefined();
  expect(write.mock.calls[0][0]).toMatch(/SKIPPED the widget tests.*no network.*Install widget.*WIDGET/);
});

test("in CI a skip is a failure", () => {
  expect(() => requiredProgram(program, { PATH: scratchDirectory(), CI: "true" })).toThrow(/may not skip/);
});
