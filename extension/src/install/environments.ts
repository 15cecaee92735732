/**
 * The server's private Python environments.
 *
 * Every installation gets a new folder and is marked ready last, so nothing is ever replaced in
 * place: a running server keeps its files, and an interrupted installation is simply ignored.
 */

import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import type { Bundle } from "./bundle";
import { explainFailure, isOfTheMachine, NO_INSTALLER } from "./failure";
import { findInstallers, type Installer, pythonOf } from "./installers";
import { run, type Shell } from "./process";

const READY = "cardinal-ready";
/** A file with this prefix and a process ID says that a window runs from the environment. */
const USER = "cardinal-user-";
/** A window that died leaves its lock behind. A live one touches it well within this time. */
const STALE_LOCK_MS = 15_000;
const LOCK_POLL_MS = 300;
/** Loads every native package. It fails if Cardinal cannot run, and warns if a feature cannot. */
const VERIFY = "from cardinal.engine.installation import verify; verify()";

interface Built {
  environment: string;
  isWhole: boolean;
}

export class Environments {
  constructor(
    private readonly folder: string,
    private readonly bundle: Bundle,
  ) {}

  /** The Python of the bundle's finished environment, which this process then counts as using. */
  async claim(): Promise<string | undefined> {
    for (const environment of await this.list()) {
      if (await this.isCurrent(environment)) {
        await writeFile(path.join(environment, `${USER}${process.pid}`), "");
        return pythonOf(environment);
      }
    }
    return undefined;
  }

  /** Build the environment, unless another window gets there first, and return its Python. */
  async install(shell: Shell, report: (step: string) => void): Promise<string> {
    let release;
    while (!(release = await this.tryLock())) {
      report("Waiting for another window");
      await sleep(LOCK_POLL_MS, undefined, { signal: shell.signal });
    }
    try {
      return (await this.claim()) ?? (await this.build(shell, report));
    } finally {
      await release();
    }
  }

  /** Make the next start install afresh. */
  async discard(): Promise<void> {
    for (const environment of await this.list()) {
      await rm(path.join(environment, READY), { force: true });
    }
  }

  /** Delete outdated and unfinished environments that no other window runs from. */
  async removeUnused(): Promise<void> {
    const unused = async (environment: string) =>
      !(await this.isCurrent(environment)) && !(await hasOtherUser(environment));
    for (const environment of await this.list()) {
      // Without the lock, an unfinished environment may be one that is being built.
      const release = (await unused(environment)) && (await this.tryLock());
      if (!release) {
        continue;
      }
      try {
        if (await unused(environment)) {
          await remove(environment);
        }
      } finally {
        await release();
      }
    }
  }

  /** Try one Python after another. If none loads every package, take the first that runs at all. */
  private async build(shell: Shell, report: (step: string) => void): Promise<string> {
    report("Looking for Python");
    let chosen: Built | undefined;
    const failures: unknown[] = [];
    for await (const installer of findInstallers(this.bundle, shell)) {
      try {
        const built = await this.fill(installer, shell, report);
        const [kept, spare] = built.isWhole || !chosen ? [built, chosen] : [chosen, built];
        chosen = kept;
        await abandon(spare?.environment);
      } catch (error) {
        shell.signal.throwIfAborted();
        shell.log(`That Python did not work: ${explainFailure(error)}`);
        if (isOfTheMachine(error)) {
          failures.unshift(error);
          break;
        }
        failures.push(error);
      }
      if (chosen?.isWhole) {
        break;
      }
      report("Looking for another Python");
    }
    if (!chosen) {
      throw failures.length ? failures[0] : new Error(NO_INSTALLER);
    }
    await writeFile(path.join(chosen.environment, `${USER}${process.pid}`), "");
    await writeFile(path.join(chosen.environment, READY), this.bundle.digest);
    return pythonOf(chosen.environment);
  }

  private async fill(
    installer: Installer,
    shell: Shell,
    report: (step: string) => void,
  ): Promise<Built> {
    const environment = await mkdtemp(path.join(this.folder, `${this.bundle.digest}-`));
    try {
      await installer.create(environment);
      report("Downloading packages");
      // The lock is complete and hashed, and no package's build script is ever run.
      const locked = ["--no-deps", "--require-hashes", "--only-binary", ":all:"];
      await installer.install(environment, [...locked, "-r", this.bundle.lock]);
      await installer.install(environment, ["--no-deps", this.bundle.wheel]);
      report("Checking");
      const printed = await run(shell, pythonOf(environment), ["-I", "-c", VERIFY]);
      return { environment, isWhole: !/^warning: /m.test(printed) };
    } catch (error) {
      await abandon(environment);
      throw error;
    }
  }

  private async list(): Promise<string[]> {
    await mkdir(this.folder, { recursive: true });
    const entries = await readdir(this.folder, { withFileTypes: true });
    return entries
      .filter((entry) => entry.isDirectory())
      .map((entry) => path.join(this.folder, entry.name));
  }

  private async isCurrent(environment: string): Promise<boolean> {
    const read = (name: string) => readFile(path.join(environment, name), "utf8").catch(() => "");
    if ((await read(READY)) !== this.bundle.digest) {
      return false;
    }
    // An environment dies with the Python that it was made from, as after a system upgrade.
    const base = /^home = (.+)$/m.exec(await read("pyvenv.cfg"))?.[1];
    return base !== undefined && existsSync(base) && existsSync(pythonOf(environment));
  }

  private async tryLock(): Promise<(() => Promise<void>) | undefined> {
    // Loaded late, as it hooks the process's exit and most starts need no lock.
    const { lock } = await import("proper-lockfile");
    await mkdir(this.folder, { recursive: true });
    try {
      // The lock only saves double work, so losing it (to a suspended laptop, say) is harmless.
      const options = { stale: STALE_LOCK_MS, onCompromised: () => undefined };
      const release = await lock(this.folder, options);
      return () => release().catch(() => undefined);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ELOCKED") {
        return undefined;
      }
      throw error;
    }
  }
}

/** What cannot be deleted now goes with the next `removeUnused`. */
async function abandon(environment: string | undefined): Promise<void> {
  if (environment) {
    await remove(environment).catch(() => undefined);
  }
}

async function remove(environment: string): Promise<void> {
  await rm(path.join(environment, READY), { force: true });
  // Windows refuses to rename a folder that a program runs from, such as an indexer that outlived
  // its window. Deleting in place would take half of that program's files.
  const doomed = `${environment.replace(/\.old$/, "")}.old`;
  await rename(environment, doomed);
  await rm(doomed, { recursive: true, force: true, maxRetries: 3 });
}

async function hasOtherUser(environment: string): Promise<boolean> {
  const names = await readdir(environment).catch(() => []);
  return names
    .filter((name) => name.startsWith(USER))
    .map((name) => Number(name.slice(USER.length)))
    .some((pid) => pid !== process.pid && isAlive(pid));
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
