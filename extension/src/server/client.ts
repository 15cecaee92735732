/** The connection to one run of the language server. Restarts are the business of `Server`. */

import type * as vscode from "vscode";
import {
  CloseAction,
  type DynamicFeature,
  ErrorAction,
  type InitializeParams,
  LanguageClient,
  RevealOutputChannelOn,
  SemanticTokensRegistrationType,
  type StaticFeature,
} from "vscode-languageclient/node";

import { cardsMiddleware } from "../cards/middleware";
import { serverFeatures, setting } from "../settings";
import { plain } from "../text";
import type { ServerProcess } from "./process";

/** The commands that the server's hovers may link to. */
const LINKED_COMMANDS = ["cardinal.showImpact"];

export class Client extends LanguageClient {
  constructor(process: ServerProcess, log: vscode.LogOutputChannel, onCrash: () => void) {
    super("cardinal", "Cardinal", () => Promise.resolve(process.streams), {
      documentSelector: [{ scheme: "file" }, { scheme: "untitled" }],
      diagnosticCollectionName: "cardinal",
      initializationOptions: () => ({ ...serverFeatures(), registerAsNeeded: true }),
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- the server is sent its settings
      synchronize: { configurationSection: "cardinal" },
      markdown: { isTrusted: { enabledCommands: LINKED_COMMANDS } },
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
        handleDiagnostics: (uri, diagnostics, next) => {
          diagnostics.forEach((each) => (each.message = plain(each.message)));
          cardsMiddleware.handleDiagnostics?.(uri, diagnostics, next);
        },
        // The library makes an error of "nothing here", which ends the language's own rename too.
        prepareRename: (document, position, token, next) =>
          Promise.resolve(next(document, position, token)).catch(() => undefined),
        handleWorkDoneProgress: (token, progress, next) => {
          // Our own status item already shows the indexing.
          if (progress.kind === "end" || !setting("statusBar.enabled")) {
            next(token, progress);
          }
        },
      },
    });
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { commands: LINKED_COMMANDS };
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
