/**
 * List a fault in the cards' configuration once. While the file is open, VS Code checks it against
 * its schema, and would report what the server does. The server's quick fixes stay either way.
 */

import * as vscode from "vscode";

type Publish = (uri: vscode.Uri, diagnostics: vscode.Diagnostic[]) => void;

interface Report {
  all: vscode.Diagnostic[];
  shown?: vscode.Diagnostic[];
  publish: Publish;
}

/** The server's latest word on each configuration that has faults, by URI. */
const reports = new Map<string, Report>();

export function publishOnce(uri: vscode.Uri, all: vscode.Diagnostic[], publish: Publish): void {
  if (all.length > 0 && uri.path.endsWith("/.llmnav/config.json")) {
    reports.set(uri.toString(), { all, publish });
    review(uri);
  } else {
    reports.delete(uri.toString());
    publish(uri, all);
  }
}

export function registerConfigProblems(): vscode.Disposable {
  return vscode.languages.onDidChangeDiagnostics(({ uris }) => {
    uris.forEach(review);
  });
}

function review(uri: vscode.Uri): void {
  const report = reports.get(uri.toString());
  if (!report) {
    return;
  }
  const others = vscode.languages.getDiagnostics(uri).filter(({ source }) => source !== "cardinal");
  const shown = report.all.filter(
    ({ range }) => !others.some((other) => other.range.intersection(range)),
  );
  if (
    shown.length !== report.shown?.length ||
    shown.some((each) => !report.shown?.includes(each))
  ) {
    report.shown = shown;
    report.publish(uri, shown);
  }
}
