/** The language server's life: when it may start, and what happens when it dies. */

import * as vscode from "vscode";
import type { RequestParam, RequestType } from "vscode-languageserver-protocol";

import { focusNotification, type IndexStatus, requests, statusNotification } from "../protocol";
import { onSettingChange, setting } from "../settings";
import { summarize } from "../status/summary";
import { messageOf, withoutLinks } from "../text";
import { Backoff } from "./backoff";
import { Client } from "./client";
import type { Launch, Launcher } from "./launcher";
import { ServerProcess } from "./process";
import { filesVersion, isNews, type ServerState } from "./state";

export class Server implements vscode.Disposable {
  state: ServerState = { phase: "starting" };
  /** How the server was last started. */
  launch: Launch | undefined;

  private readonly changes = new vscode.EventEmitter<ServerState>();
  /** Fires when the phase changes, and whenever the index does. */
  readonly onDidChange = this.changes.event;

  private readonly fileChanges = new vscode.EventEmitter<void>();
  /** Like `onDidChange`, but not for vectors, which arrive for minutes and change no dependents. */
  readonly onDidChangeFiles = this.fileChanges.event;

  private process: ServerProcess | undefined;
  /** Set only while the server is ready for requests. */
  private client: Client | undefined;
  /** Starts and stops take turns, so that there is never a second server. */
  private turn = Promise.resolve();
  private attempt = new AbortController();
  private restartTimer: NodeJS.Timeout | undefined;
  private isFocused = true;
  private readonly backoff = new Backoff();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly launcher: Launcher,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.changes,
      this.fileChanges,
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => {
        // A running server hears of further folders through the protocol.
        if (this.state.phase === "noFolder" || localFolders().length === 0) {
          void this.restart();
        }
      }),
      // Files may have changed meanwhile in a way that no watcher sees.
      vscode.window.onDidChangeWindowState(({ focused }) => {
        if (focused && !this.isFocused) {
          this.client?.sendNotification(focusNotification, {}).catch(() => undefined);
        }
        this.isFocused = focused;
      }),
      onSettingChange(["model", "server.path", "server.environment"], () => void this.restart()),
    );
  }

  /** Send a request, once any start in progress has ended. */
  async request<Params, Reply>(
    type: RequestType<Params, Reply, void>,
    params: NoInfer<RequestParam<Params>>,
    token?: vscode.CancellationToken,
  ): Promise<Reply> {
    let awaited;
    while (awaited !== this.turn) {
      await (awaited = this.turn);
    }
    if (!this.client) {
      throw new Error(summarize(this.state).detail);
    }
    return this.client.sendRequest(type, params, token);
  }

  restart(): Promise<void> {
    this.backoff.reset();
    return this.inTurn((signal) => this.relaunch(signal));
  }

  reinstall(): Promise<void> {
    return this.inTurn(async (signal) => {
      await this.launcher.discardInstallation();
      await this.relaunch(signal);
    });
  }

  stop(): Promise<void> {
    return this.inTurn(() => this.shutDown());
  }

  dispose(): void {
    clearTimeout(this.restartTimer);
    this.subscriptions.dispose();
  }

  /** Queue a step, and abort the one before, which may be stuck on a download or a mute server. */
  private inTurn(step: (signal: AbortSignal) => Promise<void>): Promise<void> {
    clearTimeout(this.restartTimer);
    this.attempt.abort();
    const { signal } = (this.attempt = new AbortController());
    this.turn = this.turn
      .then(() => step(signal))
      .catch((error: unknown) => {
        if (signal.aborted) {
          return;
        }
        if (error instanceof vscode.CancellationError) {
          this.enter({ phase: "cancelled" });
        } else {
          void this.fail(messageOf(error));
        }
      });
    return this.turn;
  }

  private async relaunch(signal: AbortSignal): Promise<void> {
    this.enter({ phase: "starting" });
    await this.shutDown();
    if (localFolders().length === 0) {
      this.enter({ phase: "noFolder" });
    } else if (!vscode.workspace.isTrusted) {
      // The server runs git, and a repository's own configuration can make git run programs.
      this.enter({ phase: "untrusted" });
    } else {
      this.launch = await this.launcher.prepare(signal, () => this.enter({ phase: "installing" }));
      signal.throwIfAborted();
      this.enter({ phase: "starting" });
      await this.startUp(this.launch, signal);
    }
  }

  private async startUp(launch: Launch, signal: AbortSignal): Promise<void> {
    const startedAt = Date.now();
    const process = (this.process = new ServerProcess(launch, this.log));
    const client = new Client(process, this.log, () => {
      if (this.client === client) {
        this.recover(Date.now() - startedAt);
      }
    });
    const report = (status: IndexStatus) => {
      if (this.client === client) {
        this.enter({ phase: "running", status });
      }
    };
    client.onNotification(statusNotification, report);
    const abandon = () => void process.end();
    signal.addEventListener("abort", abandon);
    try {
      await Promise.race([client.start(), process.failure()]);
      const status = await client.sendRequest(requests.status, {});
      this.client = client;
      report(status);
    } catch (error) {
      await client.dispose().catch(() => undefined);
      await process.end();
      const remedy = setting("server.path")
        ? "Check the cardinal.server.path setting."
        : 'If this persists, run "Cardinal: Reinstall Server".';
      const cause = (process.lastWords || messageOf(error)).replace(/\.$/, "");
      throw new Error(`Cardinal's server did not start: ${cause}. ${remedy}`, { cause: error });
    } finally {
      signal.removeEventListener("abort", abandon);
    }
  }

  private async shutDown(): Promise<void> {
    const { client, process } = this;
    this.client = this.process = undefined;
    // The library logs a server that does not answer, and the process is ended regardless.
    await client?.dispose().catch(() => undefined);
    await process?.end();
  }

  private recover(uptimeMs: number): void {
    void this.client?.dispose().catch(() => undefined);
    this.client = undefined;
    const delayMs = this.backoff.delayAfterCrash(uptimeMs);
    if (delayMs === undefined) {
      void this.fail("Cardinal's server keeps crashing, so it was not restarted.");
      return;
    }
    this.log.warn(`The server stopped unexpectedly. It restarts in ${delayMs / 1000} s.`);
    this.enter({ phase: "restarting" });
    const relaunch = () => void this.inTurn((signal) => this.relaunch(signal));
    this.restartTimer = setTimeout(relaunch, delayMs);
  }

  private async fail(message: string): Promise<void> {
    this.log.error(message);
    this.enter({ phase: "failed", message });
    const choice = await vscode.window.showErrorMessage(withoutLinks(message), "Retry", "Show Log");
    if (choice === "Retry") {
      await this.restart();
    } else if (choice === "Show Log") {
      this.log.show();
    }
  }

  private enter(state: ServerState): void {
    const before = this.state;
    if (isNews(before, state)) {
      this.log.info(summarize(state).detail);
    }
    this.state = state;
    this.changes.fire(state);
    if (filesVersion(before) !== filesVersion(state)) {
      this.fileChanges.fire();
    }
  }
}

export function localFolders(): vscode.WorkspaceFolder[] {
  return (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
}
