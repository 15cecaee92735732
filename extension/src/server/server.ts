/** The language server's life: when it may start, and what happens when it dies. */

import * as vscode from "vscode";
import type { RequestParam, RequestType } from "vscode-languageserver-protocol";

import { requests, statusNotification } from "../protocol";
import { onSettingChange, setting } from "../settings";
import { summarize } from "../status/summary";
import { messageOf, withoutLinks } from "../text";
import { Backoff } from "./backoff";
import { Client } from "./client";
import type { Launch, Launcher } from "./launcher";
import type { ServerState } from "./state";

export class Server implements vscode.Disposable {
  state: ServerState = { phase: "starting" };
  /** How the server was last started. */
  launch: Launch | undefined;

  private readonly changes = new vscode.EventEmitter<ServerState>();
  /** Fires when the phase changes, and whenever the index does. */
  readonly onDidChange = this.changes.event;

  private client: Client | undefined;
  /** Starts and stops take turns, so that there is never a second server. */
  private turn = Promise.resolve();
  private restartTimer: NodeJS.Timeout | undefined;
  private readonly backoff = new Backoff();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly launcher: Launcher,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.changes,
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => {
        // A running server hears of further folders through the protocol.
        if (this.state.phase === "noFolder" || localFolders().length === 0) {
          void this.restart();
        }
      }),
      onSettingChange(["model", "server.path", "server.environment"], () => {
        this.launcher.cancelInstallation();
        void this.restart();
      }),
    );
  }

  /** Send a request, once any start in progress has ended. */
  async request<Params, Reply>(
    type: RequestType<Params, Reply, void>,
    params: NoInfer<RequestParam<Params>>,
    token?: vscode.CancellationToken,
  ): Promise<Reply> {
    await this.turn;
    if (!this.client) {
      throw new Error(summarize(this.state).detail);
    }
    return this.client.sendRequest(type, params, token);
  }

  restart(): Promise<void> {
    this.backoff.reset();
    return this.inTurn(() => this.relaunch());
  }

  reinstall(): Promise<void> {
    return this.inTurn(async () => {
      await this.launcher.discardInstallation();
      await this.relaunch();
    });
  }

  stop(): Promise<void> {
    this.launcher.cancelInstallation();
    return this.inTurn(() => this.stopClient());
  }

  dispose(): void {
    clearTimeout(this.restartTimer);
    this.subscriptions.dispose();
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    clearTimeout(this.restartTimer);
    this.turn = this.turn.then(step).catch((error: unknown) => {
      if (error instanceof vscode.CancellationError) {
        this.enter({ phase: "cancelled" });
      } else {
        void this.fail(messageOf(error));
      }
    });
    return this.turn;
  }

  private async relaunch(): Promise<void> {
    this.enter({ phase: "starting" });
    await this.stopClient();
    if (localFolders().length === 0) {
      this.enter({ phase: "noFolder" });
    } else if (!vscode.workspace.isTrusted) {
      // The server runs git, and a repository's own configuration can make git run programs.
      this.enter({ phase: "untrusted" });
    } else {
      this.launch = await this.launcher.prepare(() => this.enter({ phase: "installing" }));
      this.enter({ phase: "starting" });
      await this.startClient(this.launch);
    }
  }

  private async startClient(launch: Launch): Promise<void> {
    const startedAt = Date.now();
    const client = new Client(launch, this.log, () => {
      if (this.client === client) {
        this.recover(Date.now() - startedAt);
      }
    });
    try {
      await client.start();
      const status = await client.sendRequest(requests.status, {});
      this.client = client;
      client.onNotification(statusNotification, (status) => {
        if (this.client === client) {
          this.enter({ phase: "running", status });
        }
      });
      this.enter({ phase: "running", status });
    } catch (error) {
      await client.dispose().catch(() => undefined);
      const remedy = setting("server.path")
        ? "Check the cardinal.server.path setting."
        : 'If this persists, run "Cardinal: Reinstall Server".';
      const cause = (client.lastLogLine || messageOf(error)).replace(/\.$/, "");
      throw new Error(`Cardinal's server did not start: ${cause}. ${remedy}`, { cause: error });
    }
  }

  private async stopClient(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // The library logs a server that will not stop, and kills it.
    await client?.dispose().catch(() => undefined);
  }

  private recover(uptimeMs: number): void {
    this.client = undefined;
    const delayMs = this.backoff.delayAfterCrash(uptimeMs);
    if (delayMs === undefined) {
      void this.fail("Cardinal's server keeps crashing, so it was not restarted.");
      return;
    }
    this.log.warn(`The server stopped unexpectedly. It restarts in ${delayMs / 1000} s.`);
    this.enter({ phase: "restarting" });
    this.restartTimer = setTimeout(() => void this.inTurn(() => this.relaunch()), delayMs);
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
    if (state.phase !== this.state.phase && state.phase !== "failed") {
      this.log.info(summarize(state).detail);
    }
    this.state = state;
    this.changes.fire(state);
  }
}

export function localFolders(): vscode.WorkspaceFolder[] {
  return (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
}
