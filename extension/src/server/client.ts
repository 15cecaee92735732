/** The connection to one run of the language server. Restarts are the business of `Server`. */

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

import { cardsMiddleware } from "../cards/middleware";
import { serverFeatures, setting } from "../settings";
import type { ServerProcess } from "./process";

export class Client extends LanguageClient {
  constructor(process: ServerProcess, log: vscode.LogOutputChannel, onCrash: () => void) {
    super("cardinal", "Cardinal", () => Promise.resolve(process.streams), {
      documentSelector: [{ scheme: "file" }, { scheme: "untitled" }],
      diagnosticCollectionName: "cardinal",
      initializationOptions: serverFeatures,
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- the server is sent its settings
      synchronize: { configurationSection: "cardinal" },
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          onCrash();
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
      middleware: {
        ...cardsMiddleware,
        handleWorkDoneProgress: (token, progress, next) => {
          // Our own status item already shows the indexing.
          if (progress.kind === "end" || !setting("statusBar.enabled")) {
            next(token, progress);
          }
        },
      },
    });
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
