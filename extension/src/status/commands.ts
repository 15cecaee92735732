/** The status item's menu, and the commands that look after the index and the server. */

import * as vscode from "vscode";

import { command, fileEditor, requireFileEditor } from "../editor";
import { type Health, requests } from "../protocol";
import type { Server } from "../server/server";
import type { ServerState } from "../server/state";
import { withoutLinks } from "../text";
import { summarize } from "./summary";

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
    command("rebuild", () => server.request(requests.rebuild, {})),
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

async function showMenu(state: ServerState): Promise<void> {
  const choice = await vscode.window.showQuickPick(menuItems(state), {
    title: "Cardinal",
    placeHolder: summarize(state).detail,
  });
  if (choice?.command) {
    await vscode.commands.executeCommand(choice.command);
  }
}

function menuItems(state: ServerState): (vscode.QuickPickItem & { command?: string })[] {
  const item = (label: string, name: string) => ({ label, command: `cardinal.${name}` });
  const separator = { label: "", kind: vscode.QuickPickItemKind.Separator };
  const always = [item("$(output) Show Log", "showLog"), item("$(gear) Settings", "openSettings")];
  if (state.phase === "untrusted") {
    return [{ label: "$(shield) Manage Trust", command: "workbench.trust.manage" }, ...always];
  }
  const restart = item("$(debug-restart) Restart Server", "restart");
  if (state.phase !== "running") {
    return [restart, item("$(cloud-download) Reinstall Server", "reinstall"), ...always];
  }
  return [
    item("$(search) Search Code", "search"),
    item("$(map) Show Map of the Project", "showProjectMap"),
    separator,
    state.status.paused
      ? item("$(debug-continue) Resume Indexing", "resume")
      : item("$(debug-pause) Pause Indexing", "pause"),
    item("$(refresh) Rebuild Index", "rebuild"),
    ...(fileEditor() ? [item("$(question) Why Is This File Not Indexed?", "explainFile")] : []),
    separator,
    item("$(pulse) Run Doctor", "doctor"),
    restart,
    ...always,
  ];
}

async function explainFile(server: Server): Promise<void> {
  const { uri } = requireFileEditor().document;
  const textDocument = { uri: uri.toString() };
  const { indexed, reason } = await server.request(requests.explainFile, { textDocument });
  const path = vscode.workspace.asRelativePath(uri);
  const message = indexed ? `${path} is indexed.` : `${path} is not indexed: ${reason ?? ""}`;
  void vscode.window.showInformationMessage(withoutLinks(message));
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
    (check) => `${check.ok ? "ok  " : "FAIL"}  ${check.name.padEnd(width)}  ${check.message}`,
  );
  return [ok ? "All checks passed." : "Some checks failed.", "", ...rows, ""].join("\n");
}
