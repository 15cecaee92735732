import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import type * as vscode from "vscode";

import { environmentWith, type Launch } from "./launcher";

const GRACE_MS = 2_000;

/** The server's process. It is ours, not the client library's, so that a mute one can be ended. */
export class ServerProcess {
  /** The last thing that it logged, which says why it did not start. */
  lastWords = "";
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly closed: Promise<unknown>;

  constructor({ program, args, cwd, variables }: Launch, log: vscode.LogOutputChannel) {
    log.info(`$ ${[program, ...args, "lsp"].join(" ")}`);
    const env = environmentWith(variables);
    this.child = spawn(program, [...args, "lsp"], { cwd, env, windowsHide: true });
    this.closed = new Promise((resolve) => this.child.on("close", resolve));
    this.child.on("error", (error: NodeJS.ErrnoException) => {
      this.lastWords = error.code === "ENOENT" ? `${program} does not exist` : error.message;
    });
    // Writing to a process that has died is no news.
    this.child.stdin.on("error", () => undefined);
    createInterface({ input: this.child.stderr }).on("line", (line) => {
      this.lastWords = line.trim() || this.lastWords;
      log.info(line);
    });
  }

  get streams() {
    return { reader: this.child.stdout, writer: this.child.stdin };
  }

  /** Rejects when the process has ended. */
  async failure(): Promise<never> {
    await this.closed;
    throw new Error("it ended at once");
  }

  /** Close its input, which ends a healthy server, and kill it if it stays. */
  async end(): Promise<void> {
    this.child.stdin.end();
    await Promise.race([this.closed, sleep(GRACE_MS)]);
    this.child.kill("SIGKILL");
  }
}
