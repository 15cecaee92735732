/** The two ways to fill a virtual environment: uv, or else a Python with pip. */

import { chmod } from "node:fs/promises";
import os from "node:os";
import path from "node:path";

import type { Bundle } from "./bundle";
import { probe, run, type Shell } from "./process";
import { downloadFor, findPythons } from "./pythons";

export interface Installer {
  create(environment: string): Promise<unknown>;
  install(environment: string, args: string[]): Promise<unknown>;
}

export function pythonOf(environment: string): string {
  return process.platform === "win32"
    ? path.join(environment, "Scripts", "python.exe")
    : path.join(environment, "bin", "python");
}

/** One for each Python that is worth a try, best first. */
export async function* findInstallers(bundle: Bundle, shell: Shell): AsyncGenerator<Installer> {
  const uv = await findUv(bundle, shell);
  for await (const { executable, hasPip } of findPythons(shell, uv)) {
    if (uv) {
      yield withUv(shell, uv, ["--python", executable]);
    } else if (hasPip) {
      yield withPip(shell, executable);
    }
  }
  if (uv) {
    const download = ["--python-preference", "only-managed", "--python", downloadFor(process)];
    yield withUv(shell, uv, download);
  }
}

async function findUv(bundle: Bundle, shell: Shell): Promise<string | undefined> {
  // An editor started from the desktop often lacks uv's default folder on its PATH.
  const candidates = ["uv", path.join(shell.env.HOME ?? os.homedir(), ".local", "bin", "uv")];
  if (bundle.uv) {
    // Some ways of unpacking a .vsix drop the executable bit. A read-only one has kept it.
    await chmod(bundle.uv, 0o755).catch(() => undefined);
    candidates.unshift(bundle.uv);
  }
  for (const uv of candidates) {
    if (await probe(shell, uv, ["--version"])) {
      return uv;
    }
  }
  return undefined;
}

function withUv(shell: Shell, uv: string, choice: string[]): Installer {
  return {
    create: (environment) => run(shell, uv, ["venv", "--no-project", ...choice, environment]),
    install: (environment, args) =>
      run(shell, uv, ["pip", "install", "--python", pythonOf(environment), ...args]),
  };
}

function withPip(shell: Shell, python: string): Installer {
  const pip = ["-I", "-m", "pip", "install", "--no-input", "--no-user", "--no-compile"];
  return {
    create: (environment) => run(shell, python, ["-I", "-m", "venv", environment]),
    install: (environment, args) => run(shell, pythonOf(environment), [...pip, ...args]),
  };
}
