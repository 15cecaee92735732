import * as vscode from "vscode";

import { setContext } from "../editor";
import type { Server } from "../server/server";
import { onSettingChange, setting } from "../settings";
import { summarize } from "./summary";

/** The status bar item, which shows the state of the index and opens the menu. */
export function registerStatusItem(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  item.name = "Cardinal";
  item.command = "cardinal.showMenu";

  const update = () => {
    const { state } = server;
    const { icon, label, detail } = summarize(state);
    item.text = `$(${icon}) Cardinal${label && `: ${label}`}`;
    item.tooltip = detail;
    item.accessibilityInformation = { label: `Cardinal. ${detail}` };
    item.backgroundColor =
      state.phase === "failed" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    if (setting("statusBar.enabled") && state.phase !== "noFolder") {
      item.show();
    } else {
      item.hide();
    }
    void setContext("paused", state.phase === "running" && state.status.paused);
  };

  update();
  return vscode.Disposable.from(
    item,
    server.onDidChange(update),
    onSettingChange(["statusBar.enabled"], update),
  );
}
