/** The two ways to fill a virtual environment: uv, or else a Python with pip. */

import { chmod } from "node:fs/promises";
import os from "node:os";
import path from "node:path";

import type { Bundle } from "./bundle";
import { probe, run, type Shell } from "./process";

export interface Installer {
  create(environment: string): Promise<unknown>;
  install(environment: string, args: string[]): Promise<unknown>;
}

// onnxruntime sets the upper bound, and has no build for Python 3.14 on Intel Macs.
const OLDEST_MINOR = 11;
const NEWEST_MINOR = process.platform === "darwin" && process.arch === "x64" ? 13 : 14;
export const PYTHON_VERSIONS = `3.${OLDEST_MINOR} to 3.${NEWEST_MINOR}`;

export function pythonOf(environment: string): string {
  return process.platform === "win32"
    ? path.join(environment, "Scripts", "python.exe")
    : path.join(environment, "bin", "python");
}

export async function findInstaller(bundle: Bundle, shell: Shell): Promise<Installer | undefined> {
  return (await findUv(bundle, shell)) ?? (await findPip(shell));
}

async function findUv(bundle: Bundle, shell: Shell): Promise<Installer | undefined> {
  // An editor started from the desktop often lacks uv's default folder on its PATH.
  const candidates = ["uv", path.join(shell.env.HOME ?? os.homedir(), ".local", "bin", "uv")];
  if (bundle.uv) {
    // Some ways of unpacking a .vsix drop the executable bit. A read-only one has kept it.
    await chmod(bundle.uv, 0o755).catch(() => undefined);
    candidates.unshift(bundle.uv);
  }
  const versions = `>=3.${OLDEST_MINOR},<3.${NEWEST_MINOR + 1}`;
  for (const uv of candidates) {
    if (await probe(shell, uv, ["--version"])) {
      return {
        create: (environment) =>
          run(shell, uv, ["venv", "--no-project", "--python", versions, environment]),
        install: (environment, args) =>
          run(shell, uv, ["pip", "install", "--python", pythonOf(environment), ...args]),
      };
    }
  }
  return undefined;
}

async function findPip(shell: Shell): Promise<Installer | undefined> {
  // Debian splits ensurepip off into python3-venv; without it a new environment has no pip.
  const check = "import ensurepip, sys; print('version', *sys.version_info[:2])";
  for (const [python, ...flags] of pythonCandidates()) {
    const printed = await probe(shell, python, [...flags, "-I", "-c", check]);
    const minor = Number(printed?.match(/^version 3 (\d+)$/m)?.[1]);
    if (minor >= OLDEST_MINOR && minor <= NEWEST_MINOR) {
      const pip = ["-I", "-m", "pip", "install", "--no-input", "--no-user", "--no-compile"];
      return {
        create: (environment) => run(shell, python, [...flags, "-I", "-m", "venv", environment]),
        install: (environment, args) => run(shell, pythonOf(environment), [...pip, ...args]),
      };
    }
  }
  return undefined;
}

function* pythonCandidates(): Generator<[string, ...string[]]> {
  for (let minor = NEWEST_MINOR; minor >= OLDEST_MINOR; minor--) {
    yield process.platform === "win32" ? ["py", `-3.${minor}`] : [`python3.${minor}`];
  }
  yield ["python3"];
  yield ["python"];
}
