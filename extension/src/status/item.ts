import * as vscode from "vscode";

import { setContext } from "../editor";
import { LatestJob } from "../latest";
import type { Server } from "../server/server";
import { isIndexing, type ServerState } from "../server/state";
import { onSettingChange, setting } from "../settings";
import { summarize } from "./summary";

/** A save is indexed in moments, and a spinner at each would only catch the eye. */
const CALM_MS = 1_000;

/** The status bar item, which shows the state of the index and opens the menu. */
export function registerStatusItem(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  item.name = "Cardinal";
  item.command = "cardinal.showMenu";

  const later = new LatestJob();
  let showsRest = false;
  let isHeld = false;

  const update = () => {
    const { state } = server;
    isHeld = false;
    showsRest = state.phase === "running" && !isIndexing(state);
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

  const updateCalmly = (state: ServerState) => {
    if (!showsRest || !isIndexing(state)) {
      later.cancel();
      update();
    } else if (!isHeld) {
      isHeld = true;
      later.schedule(CALM_MS, update);
    }
  };

  update();
  return vscode.Disposable.from(
    item,
    later,
    server.onDidChange(updateCalmly),
    onSettingChange(["statusBar.enabled"], update),
  );
}
