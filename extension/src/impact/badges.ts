import * as vscode from "vscode";

import { throttled } from "../latest";
import { requests } from "../protocol";
import type { Server } from "../server/server";
import { onSettingChange, setting } from "../settings";
import { CORE_MARK, messageOf } from "../text";

const REFRESH_MS = 1_500;

/** Marks core modules in the Explorer, and wherever else VS Code decorates files. */
export function registerCoreBadges(
  server: Server,
  log: vscode.LogOutputChannel,
): vscode.Disposable {
  const changes = new vscode.EventEmitter<vscode.Uri[]>();
  let reasons = new Map<string, string>();

  const update = async () => {
    const wanted = setting("explorerBadges.enabled") && server.state.phase === "running";
    const modules = wanted ? await server.request(requests.coreModules, {}) : [];
    const before = reasons;
    reasons = new Map(modules.map(({ uri, reason }) => [vscode.Uri.parse(uri).toString(), reason]));
    const uris = new Set([...before.keys(), ...reasons.keys()]);
    const changed = [...uris].filter((uri) => before.get(uri) !== reasons.get(uri));
    changes.fire(changed.map((uri) => vscode.Uri.parse(uri)));
  };
  const refresh = throttled(REFRESH_MS, () => {
    update().catch((error: unknown) => log.warn(`No core modules: ${messageOf(error)}`));
  });

  return vscode.Disposable.from(
    changes,
    server.onDidChangeFiles(refresh),
    onSettingChange(["explorerBadges.enabled"], refresh),
    vscode.window.registerFileDecorationProvider({
      onDidChangeFileDecorations: changes.event,
      provideFileDecoration(uri) {
        const reason = reasons.get(uri.toString());
        return reason === undefined
          ? undefined
          : new vscode.FileDecoration(CORE_MARK, `Core module: ${reason}`);
      },
    }),
  );
}
