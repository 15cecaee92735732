/** The status item's menu: the state in full, and what can be done about it. */

import * as vscode from "vscode";

import { activeFile } from "../editor";
import type { ServerState } from "../server/state";
import { withoutIcons, wrapped } from "../text";
import { summarize } from "./summary";

type Item = vscode.QuickPickItem & { command?: string; argument?: vscode.Uri };

const SEPARATOR: Item = { label: "", kind: vscode.QuickPickItemKind.Separator };
/** What fits in a row of the menu, which cuts off the rest. */
const ROW_CHARS = 76;

export async function showMenu(state: ServerState): Promise<void> {
  const items = [...stateItems(state), SEPARATOR, ...menuItems(state)];
  const choice = await vscode.window.showQuickPick(items, { title: "Cardinal" });
  if (choice?.command) {
    await vscode.commands.executeCommand(choice.command, choice.argument);
  }
}

function stateItems(state: ServerState): Item[] {
  const { icon, detail } = summarize(state);
  const file = state.phase === "running" ? state.status.settingsFile : undefined;
  const action = file
    ? { command: "vscode.open", argument: vscode.Uri.parse(file) }
    : { command: "cardinal.showLog" };
  const lines = wrapped(detail, ROW_CHARS).map((line, number) => ({
    label: `$(${number === 0 ? icon : "blank"}) ${withoutIcons(line)}`,
    ...action,
  }));
  return file ? [...lines, { label: "$(edit) Open the Settings File", ...action }] : lines;
}

function menuItems(state: ServerState): Item[] {
  const item = (label: string, name: string) => ({ label, command: `cardinal.${name}` });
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
    SEPARATOR,
    state.status.paused
      ? item("$(debug-continue) Resume Indexing", "resume")
      : item("$(debug-pause) Pause Indexing", "pause"),
    item("$(refresh) Rebuild Index", "rebuild"),
    ...(activeFile() ? [item("$(question) Why Is This File Not Indexed?", "explainFile")] : []),
    SEPARATOR,
    item("$(pulse) Run Doctor", "doctor"),
    restart,
    ...always,
  ];
}
