/** Cardinal's extension launches the language server and displays its answers. */

import * as vscode from "vscode";

import { registerCards } from "./cards";
import { registerCoreBadges } from "./impact/badges";
import { registerOpenCell } from "./editor";
import { registerDependentsPeek } from "./impact/peek";
import { ImpactView } from "./impact/view";
import { registerMap } from "./map/panel";
import { registerSearch } from "./search/commands";
import { Launcher } from "./server/launcher";
import { registerMcpServer } from "./server/mcp";
import { Server } from "./server/server";
import { registerStatusCommands } from "./status/commands";
import { registerStatusItem } from "./status/item";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Cardinal", { log: true });
  server = new Server(new Launcher(context, log), log);
  context.subscriptions.push(
    log,
    server,
    registerStatusItem(server),
    registerStatusCommands(server, log, context.extension.id),
    registerSearch(server, context.workspaceState),
    new ImpactView(server),
    registerDependentsPeek(),
    registerOpenCell(),
    registerCoreBadges(server, log),
    registerMap(server, context.extensionUri),
    registerCards(server),
    registerMcpServer(server),
  );
  // Not awaited: the commands must work during a first installation, if only to report on it.
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
