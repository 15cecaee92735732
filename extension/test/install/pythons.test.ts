import { expect, test } from "vitest";

import { downloadFor, objectionTo, type Traits } from "../../src/install/pythons";

const LINUX = { platform: "linux", arch: "x64" } as const;
const INTEL_MAC = { platform: "darwin", arch: "x64" } as const;
const ARM_MAC = { platform: "darwin", arch: "arm64" } as const;
const WINDOWS = { platform: "win32", arch: "x64" } as const;
const ARM_WINDOWS = { platform: "win32", arch: "arm64" } as const;

const python = (traits: Partial<Traits>): Traits => ({
  executable: "python",
  hasPip: true,
  implementation: "cpython",
  version: [3, 14, 0, "final"],
  machine: "x86_64",
  bits: 64,
  isFreeThreaded: false,
  ...traits,
});

test.each([
  [LINUX, python({})],
  [LINUX, python({ version: [3, 11, 2, "final"] })],
  [ARM_MAC, python({ machine: "arm64" })],
  [INTEL_MAC, python({ version: [3, 13, 1, "final"] })],
  [INTEL_MAC, python({ machine: "arm64" })],
  [WINDOWS, python({ machine: "win-amd64" })],
])("a Python with wheels is taken (%#)", (host, traits) => {
  expect(objectionTo(traits, host)).toBeUndefined();
});

test.each([
  [LINUX, python({ bits: 32 }), /32 bits/],
  [LINUX, python({ version: [3, 10, 9, "final"] }), /version 3\.10/],
  [LINUX, python({ version: [3, 15, 0, "final"] }), /version 3\.15/],
  [LINUX, python({ version: [3, 14, 0, "beta"] }), /standard release/],
  [LINUX, python({ implementation: "pypy" }), /standard release/],
  [LINUX, python({ isFreeThreaded: true }), /standard release/],
  [ARM_MAC, python({ version: [3, 12, 1, "final"] }), /x86_64/],
  [INTEL_MAC, python({}), /version 3\.14/],
  [WINDOWS, python({ machine: "win32", bits: 32 }), /win32/],
  [ARM_WINDOWS, python({ machine: "win-arm64" }), /win-arm64/],
])("any other is passed over (%#)", (host, traits, reason) => {
  expect(objectionTo(traits, host)).toMatch(reason);
});

test("a download is of an architecture that has wheels", () => {
  expect([LINUX, ARM_MAC, ARM_WINDOWS].map(downloadFor)).toEqual([
    "cpython-3.13-linux-x86_64",
    "cpython-3.13-macos-aarch64",
    "cpython-3.13-windows-x86_64",
  ]);
});
