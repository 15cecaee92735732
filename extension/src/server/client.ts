/** One run of the language server. Restarts are the business of `Server`. */

import { createInterface } from "node:readline";
import type { Readable } from "node:stream";

import type * as vscode from "vscode";
import {
  CloseAction,
  type DynamicFeature,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
  SemanticTokensRegistrationType,
  type StaticFeature,
} from "vscode-languageclient/node";

import { serverFeatures, setting } from "../settings";
import { environmentWith, type Launch } from "./launcher";

export class Client extends LanguageClient {
  /** The server's last words, which say why it did not start. */
  lastLogLine = "";

  constructor(launch: Launch, log: vscode.LogOutputChannel, onCrash: () => void) {
    const { program, args, cwd, variables } = launch;
    const options = { cwd, env: environmentWith(variables), windowsHide: true };
    // The server logs to stderr, which by default would all be labelled as errors.
    const forward = (input: Readable) => {
      createInterface({ input }).on("line", (line) => {
        this.lastLogLine = line.trim() || this.lastLogLine;
        log.info(line);
      });
    };
    super(
      "cardinal",
      "Cardinal",
      { command: program, args: [...args, "lsp"], options },
      {
        documentSelector: [{ scheme: "file" }, { scheme: "untitled" }],
        diagnosticCollectionName: "cardinal",
        initializationOptions: serverFeatures,
        // eslint-disable-next-line @typescript-eslint/no-deprecated -- the server is sent its settings
        synchronize: { configurationSection: "cardinal" },
        outputChannel: log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        stdioOptions: { stdout: forward, stderr: forward },
        initializationFailedHandler: () => false,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => {
            onCrash();
            return { action: CloseAction.DoNotRestart, handled: true };
          },
        },
        middleware: {
          handleWorkDoneProgress: (token, progress, next) => {
            // Our own status item already shows the indexing.
            if (progress.kind === "end" || !setting("statusBar.enabled")) {
              next(token, progress);
            }
          },
        },
      },
    );
  }

  /**
   * VS Code takes a file's semantic tokens from one provider, so the server's tokens for cards
   * would displace the language's own. Our grammar highlights cards instead.
   */
  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    const method = "registrationType" in feature && feature.registrationType.method;
    if (method !== SemanticTokensRegistrationType.method) {
      super.registerFeature(feature);
    }
  }

  /** Log without the library's pop-ups: one failure would raise several. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
