/**
 * Registers each of the server's providers only while it is switched on, and only where it can have
 * something to say. A provider that answers nothing still adds menu items, and for some features
 * VS Code asks no other.
 */

import { posix } from "node:path";

import * as vscode from "vscode";
import type { DynamicFeature, LanguageClient, RegistrationData } from "vscode-languageclient/node";
import type { DocumentSelector } from "vscode-languageserver-protocol";

import { throttled } from "../latest";
import { isOn } from "../settings";

const REVIEW_MS = 100;
const FILES: DocumentSelector = [{ scheme: "file" }];
/** VS Code ranks this below any selector that names a language, so the language's own comes first. */
const AFTER_OTHERS: DocumentSelector = ["*"];

/** For each request, the documents in which it is offered at present. */
function wanted(): Record<string, DocumentSelector> {
  const where = (feature: Parameters<typeof isOn>[0], selector: DocumentSelector) =>
    isOn(feature) ? selector : [];
  const cardIds = where("cards", filesWithCards());
  return {
    "textDocument/hover": where("hover", AFTER_OTHERS),
    "textDocument/prepareCallHierarchy": where("callHierarchy", AFTER_OTHERS),
    "textDocument/codeLens": where("codeLens", FILES),
    "textDocument/completion": where("cards", FILES),
    "textDocument/codeAction": where("cards", FILES),
    "textDocument/definition": cardIds,
    "textDocument/rename": cardIds,
    "textDocument/references": isOn("references") ? FILES : cardIds,
    "workspace/symbol": where("workspaceSymbols", FILES),
  };
}

function filesWithCards(): DocumentSelector {
  const names = vscode.workspace.textDocuments
    .filter(({ uri }) => uri.scheme === "file")
    .filter((each) => each.uri.path.includes("/.llmnav/") || /llmnav\/\d/i.test(each.getText()))
    .map(({ uri }) => posix.basename(uri.path).replaceAll(/[*[\]{}]/g, "?"));
  return [...new Set(names)].sort().map((name) => ({ scheme: "file", pattern: `**/${name}` }));
}

/** Call this before the client starts. It holds back the registrations that the library makes. */
export function manageProviders(client: LanguageClient): vscode.Disposable {
  const updates = new Map<string, (selector: DocumentSelector) => void>();
  for (const method of Object.keys(wanted())) {
    const feature = client.getFeature(method as "textDocument/hover") as DynamicFeature<object>;
    const register = feature.register.bind(feature);
    feature.register = ({ id, registerOptions }: RegistrationData<object>) => {
      let registered = "[]";
      updates.set(method, (documentSelector) => {
        if (JSON.stringify(documentSelector) !== registered) {
          registered = JSON.stringify(documentSelector);
          feature.unregister(id);
          if (documentSelector.length > 0) {
            register({ id, registerOptions: { ...registerOptions, documentSelector } });
          }
        }
      });
      review();
    };
  }
  const review = throttled(REVIEW_MS, () => {
    for (const [method, selector] of client.isRunning() ? Object.entries(wanted()) : []) {
      updates.get(method)?.(selector);
    }
  });
  const { workspace } = vscode;
  return vscode.Disposable.from(
    client.onDidChangeState(review),
    workspace.onDidChangeConfiguration(review),
    workspace.onDidOpenTextDocument(review),
    workspace.onDidCloseTextDocument(review),
    workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === "file" && review()),
  );
}
