import { execFileSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import os from "node:os";
import path from "node:path";

export const CHECKOUT = path.resolve(import.meta.dirname, "../../..");
export const CARDINAL = path.join(CHECKOUT, ".venv", "bin", "cardinal");
export const ARTIFACTS = path.join(CHECKOUT, ".artifacts");

/** A program or file that `make test-editor` found for the tests. */
export function provided(name: "CODE_SERVER" | "CHROMIUM" | "NVIM" | "VSIX"): string {
  const value = process.env[`CARDINAL_TEST_${name}`];
  if (!value) {
    throw new Error(`CARDINAL_TEST_${name} is not set. Run these tests with: make test-editor`);
  }
  return value;
}

/** A temporary folder with a committed copy of the sample workspace, and room for an index. */
export class Scratch {
  readonly folder = realpathSync(mkdtempSync(path.join(os.tmpdir(), "cardinal-")));
  readonly workspace = this.path("corner-shop");

  /** The server's variables: the real model, and nothing left running or read from the user. */
  readonly env: NodeJS.ProcessEnv = {
    ...process.env,
    CARDINAL_HOME: this.path("index"),
    CARDINAL_CONFIG: undefined,
    CARDINAL_LINGER: "0",
    CARDINAL_MODEL: undefined,
    PYTHONDONTWRITEBYTECODE: undefined,
    XDG_CONFIG_HOME: this.path("config"),
    XDG_DATA_HOME: this.path("share"),
  };

  constructor() {
    cpSync(path.join(CHECKOUT, "tests", "sample"), this.workspace, { recursive: true });
    this.git("init");
    this.commit();
    this.git("tag", "sample");
  }

  commit(): void {
    const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    this.git("add", ".");
    this.git(...author, "commit", "--allow-empty", "--message", "Sample");
  }

  /** Undo what a test has done to the workspace's files. */
  restore(): void {
    this.git("reset", "--hard", "sample");
    this.git("clean", "-dfxq");
  }

  path(...parts: string[]): string {
    return path.join(this.folder, ...parts);
  }

  read(file: string): string {
    return readFileSync(path.join(this.workspace, file), "utf8");
  }

  write(file: string, content: string | Buffer): void {
    mkdirSync(path.dirname(path.join(this.workspace, file)), { recursive: true });
    writeFileSync(path.join(this.workspace, file), content);
  }

  delete(file: string): void {
    rmSync(path.join(this.workspace, file));
  }

  /** Add a file that git ignores, and so is no part of the uncommitted change. */
  writeIgnored(file: string, text: string): void {
    this.write(file, text);
    this.write(".git/info/exclude", `${file}\n`);
  }

  /** The paths of a search's results, from the command line on the same index. */
  searchPaths(query: string): string[] {
    const args = ["search", query, "--top=20", "--json", "--root", this.workspace];
    const output = execFileSync(CARDINAL, args, { env: this.env, encoding: "utf8" });
    const { results } = JSON.parse(output) as { results: { file_path: string }[] };
    return results.map((result) => result.file_path);
  }

  databases(): string[] {
    const files = readdirSync(this.path("index", "indexes"), { recursive: true }).map(String);
    return files.filter((file) => path.basename(file) === "index.sqlite");
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }

  private git(...args: string[]): void {
    const env = { ...process.env, GIT_CONFIG_GLOBAL: os.devNull };
    execFileSync("git", args, { cwd: this.workspace, env, stdio: "pipe" });
  }
}
