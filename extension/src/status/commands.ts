/** The commands that look after the index and the server. */

import * as vscode from "vscode";

import { command, requireActiveFile } from "../editor";
import { type Health, requests } from "../protocol";
import type { Server } from "../server/server";
import { plain, withoutLinks } from "../text";
import { showMenu } from "./menu";

const DOCTOR_REPORT = vscode.Uri.from({ scheme: "cardinal", path: "Cardinal Doctor" });

export function registerStatusCommands(
  server: Server,
  log: vscode.LogOutputChannel,
  extensionId: string,
): vscode.Disposable {
  const { executeCommand } = vscode.commands;
  return vscode.Disposable.from(
    command("showMenu", () => showMenu(server.state)),
    command("pause", () => server.request(requests.pause, { paused: true })),
    command("resume", () => server.request(requests.pause, { paused: false })),
    command("rebuild", () => rebuild(server)),
    command("explainFile", () => explainFile(server)),
    command("showLog", () => log.show()),
    command("restart", () => server.restart()),
    command("reinstall", () => server.reinstall()),
    command("openSettings", () =>
      executeCommand("workbench.action.openSettings", `@ext:${extensionId}`),
    ),
    command("openWalkthrough", () =>
      executeCommand("workbench.action.openWalkthrough", `${extensionId}#start`),
    ),
    registerDoctor(server),
  );
}

async function rebuild(server: Server): Promise<void> {
  await server.request(requests.rebuild, {});
  const { state } = server;
  if (state.phase === "running" && state.status.paused) {
    const message = "Indexing is paused. The index will be rebuilt when you resume it.";
    void vscode.window
      .showInformationMessage(message, "Resume")
      .then((choice) => choice && vscode.commands.executeCommand("cardinal.resume"));
  }
}

async function explainFile(server: Server): Promise<void> {
  const uri = requireActiveFile();
  const textDocument = { uri: uri.toString() };
  const { indexed, reason } = await server.request(requests.explainFile, { textDocument });
  const path = vscode.workspace.asRelativePath(uri);
  const message = indexed ? `${path} is indexed.` : `${path} is not indexed: ${reason ?? ""}`;
  void vscode.window.showInformationMessage(withoutLinks(plain(message)));
}

/** The report is a read-only document, so that it can be read in full and copied. */
function registerDoctor(server: Server): vscode.Disposable {
  const changes = new vscode.EventEmitter<vscode.Uri>();
  let report = "";
  return vscode.Disposable.from(
    changes,
    vscode.workspace.registerTextDocumentContentProvider(DOCTOR_REPORT.scheme, {
      onDidChange: changes.event,
      provideTextDocumentContent: () => report,
    }),
    command("doctor", async () => {
      const health = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Window, title: "Checking Cardinal" },
        () => server.request(requests.doctor, {}),
      );
      report = formatHealth(health);
      changes.fire(DOCTOR_REPORT);
      await vscode.window.showTextDocument(DOCTOR_REPORT);
    }),
  );
}

function formatHealth({ ok, checks }: Health): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const rows = checks.map(
    (check) =>
      `${check.ok ? "ok  " : "FAIL"}  ${check.name.padEnd(width)}  ${plain(check.message)}`,
  );
  return [ok ? "All checks passed." : "Some checks failed.", "", ...rows, ""].join("\n");
}
