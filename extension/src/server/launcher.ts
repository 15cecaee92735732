/** Decides which `cardinal` to run, and installs the bundled one when it is needed. */

import { mkdir } from "node:fs/promises";
import path from "node:path";

import * as vscode from "vscode";

import { readBundle } from "../install/bundle";
import { Environments } from "../install/environments";
import { explainFailure } from "../install/failure";
import { pythonOf } from "../install/installers";
import { setting } from "../settings";
import { messageOf } from "../text";
import { expandHome, variablesFor, withoutProjectEnvironment } from "./variables";

/** How to run `cardinal`. A subcommand follows `args`. */
export interface Launch {
  program: string;
  args: string[];
  cwd: string;
  /** What the settings add to the editor's own environment. */
  variables: Record<string, string>;
}

// Isolated mode, so that no module from the user's folders can stand in for one of ours.
const RUN_MODULE = ["-I", "-m"];

export class Launcher {
  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Throws an error with a message for the user, or a CancellationError. */
  async prepare(signal: AbortSignal, onInstall: () => void): Promise<Launch> {
    const cwd = this.context.globalStorageUri.fsPath;
    await mkdir(cwd, { recursive: true });
    const common = { cwd, variables: variablesFromSettings() };
    const configured = setting("server.path").trim();
    if (process.platform === "win32" && /\.(bat|cmd)$/i.test(configured)) {
      // Node runs these only through a shell, which would reinterpret a folder's name.
      throw new Error("cardinal.server.path names a batch file. Name cardinal.exe instead.");
    }
    if (configured) {
      return { ...common, program: expandHome(configured), args: [] };
    }
    if (this.context.extensionMode === vscode.ExtensionMode.Development) {
      const program = pythonOf(this.context.asAbsolutePath("../.venv"));
      return { ...common, program, args: [...RUN_MODULE, ...debuggerArgs(), "cardinal"] };
    }
    const environments = await this.environments();
    let program = await environments.claim();
    if (!program) {
      onInstall();
      program = await this.install(environments, common, signal);
    }
    environments.removeUnused().catch((error: unknown) => {
      this.log.warn(`An old environment could not be removed: ${messageOf(error)}`);
    });
    return { ...common, program, args: [...RUN_MODULE, "cardinal"] };
  }

  async discardInstallation(): Promise<void> {
    await (await this.environments()).discard();
  }

  private async environments(): Promise<Environments> {
    const bundle = await readBundle(this.context.asAbsolutePath("bundled"));
    return new Environments(path.join(this.context.globalStorageUri.fsPath, "envs"), bundle);
  }

  private async install(
    environments: Environments,
    { cwd, variables }: Pick<Launch, "cwd" | "variables">,
    superseded: AbortSignal,
  ): Promise<string> {
    const cancelButton = new AbortController();
    const signal = AbortSignal.any([superseded, cancelButton.signal]);
    const env = environmentWith(variables);
    const shell = { cwd, env, signal, log: (line: string) => this.log.info(line) };
    const location = vscode.ProgressLocation.Notification;
    try {
      return await vscode.window.withProgress(
        { location, title: "Installing Cardinal", cancellable: true },
        (progress, token) => {
          token.onCancellationRequested(() => cancelButton.abort());
          return environments.install(shell, (message) => progress.report({ message }));
        },
      );
    } catch (error) {
      if (signal.aborted) {
        throw new vscode.CancellationError();
      }
      throw new Error(`Cardinal could not be installed. ${explainFailure(error)}`, {
        cause: error,
      });
    }
  }
}

export function environmentWith(variables: Record<string, string>): NodeJS.ProcessEnv {
  return { ...withoutProjectEnvironment(process.env), ...variables };
}

function variablesFromSettings(): Record<string, string> {
  const http = vscode.workspace.getConfiguration("http");
  return variablesFor({
    model: setting("model").trim(),
    proxy: http.get("proxy", ""),
    noProxy: http.get("noProxy", []),
    systemCertificates: http.get("systemCertificates", true),
    extra: setting("server.environment"),
  });
}

/** .vscode/launch.json sets this port, so that a contributor can attach to the server. */
function debuggerArgs(): string[] {
  const port = process.env.CARDINAL_DEBUG_PORT;
  // The indexer outlives the session and is shared, so the debugger stays out of child processes.
  const options = ["--listen", `127.0.0.1:${port ?? ""}`, "--configure-subProcess", "false"];
  return port ? ["debugpy", ...options, "-m"] : [];
}
