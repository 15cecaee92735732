/** Offers `cardinal mcp` to the editor's agents, one server for each workspace folder. */

import * as vscode from "vscode";

import { onSettingChange, setting } from "../settings";
import { localFolders, type Server } from "./server";

/** The part of VS Code 1.101's API that is used here. Older editors and some forks lack it. */
interface McpApi {
  lm?: {
    registerMcpServerDefinitionProvider?: (
      id: string,
      provider: {
        onDidChangeMcpServerDefinitions: vscode.Event<void>;
        provideMcpServerDefinitions(): unknown[];
      },
    ) => vscode.Disposable;
  };
  McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
  ) => unknown;
}

export function registerMcpServer(server: Server): vscode.Disposable {
  const { lm, McpStdioServerDefinition: Definition } = vscode as McpApi;
  if (!lm?.registerMcpServerDefinitionProvider || !Definition) {
    return vscode.Disposable.from();
  }
  const changes = new vscode.EventEmitter<void>();
  let launch = server.launch;

  const provideMcpServerDefinitions = () => {
    if (!launch || !setting("mcp.enabled")) {
      return [];
    }
    const { program, args, variables } = launch;
    const folders = localFolders();
    return folders.map(({ name, uri }) => {
      const label = folders.length > 1 ? `Cardinal (${name})` : "Cardinal";
      return new Definition(label, program, [...args, "mcp", "--root", uri.fsPath], variables);
    });
  };

  return vscode.Disposable.from(
    changes,
    lm.registerMcpServerDefinitionProvider("cardinal", {
      onDidChangeMcpServerDefinitions: changes.event,
      provideMcpServerDefinitions,
    }),
    server.onDidChange(() => {
      if (server.launch !== launch) {
        launch = server.launch;
        changes.fire();
      }
    }),
    onSettingChange(["mcp.enabled"], () => changes.fire()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => changes.fire()),
  );
}
