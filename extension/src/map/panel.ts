/** The editor tab that holds the map. */

import * as vscode from "vscode";

import { activeFile, command, openPlace, requireActiveFile, showError } from "../editor";
import { throttled } from "../latest";
import { type FileGraph, requests } from "../protocol";
import { localFolders, type Server } from "../server/server";
import { withoutIcons } from "../text";
import { pageOf } from "./page";
import type { PageMessage, Subject } from "./scene";
import { sceneOf } from "./scenes";

const REFRESH_MS = 5_000;

export function registerMap(server: Server, extensionUri: vscode.Uri): vscode.Disposable {
  let panel: MapPanel | undefined;

  const show = async (folder: vscode.WorkspaceFolder, subject: Subject) => {
    const graph = await graphOf(server, folder);
    const assets = vscode.Uri.joinPath(extensionUri, "dist");
    const column = subject.kind === "file" ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    const content = { folder, subject, graph };
    panel ??= new MapPanel(server, assets, column, content, () => (panel = undefined));
    panel.reveal(content);
  };

  return vscode.Disposable.from(
    command("showFileMap", () => {
      const uri = requireActiveFile();
      const folder = vscode.workspace.getWorkspaceFolder(uri);
      if (!folder) {
        throw new Error("This file is outside the workspace, so it is on no map.");
      }
      return show(folder, { kind: "file", path: vscode.workspace.asRelativePath(uri, false) });
    }),
    command("showProjectMap", () => {
      const uri = activeFile();
      const folder = (uri && vscode.workspace.getWorkspaceFolder(uri)) ?? localFolders()[0];
      if (!folder) {
        throw new Error("Open a folder to use Cardinal.");
      }
      return show(folder, { kind: "folder", path: "" });
    }),
    { dispose: () => panel?.dispose() },
  );
}

interface Content {
  folder: vscode.WorkspaceFolder;
  subject: Subject;
  graph: FileGraph;
}

class MapPanel implements vscode.Disposable {
  private readonly panel: vscode.WebviewPanel;
  private disposed = false;

  constructor(
    private readonly server: Server,
    assets: vscode.Uri,
    column: vscode.ViewColumn,
    private content: Content,
    onDispose: () => void,
  ) {
    const options = { enableScripts: true, localResourceRoots: [assets] };
    this.panel = vscode.window.createWebviewPanel("cardinal.map", "Map", column, options);
    const { webview } = this.panel;
    webview.html = pageOf(webview, assets);
    const subscriptions = vscode.Disposable.from(
      webview.onDidReceiveMessage((message: PageMessage) => this.receive(message).catch(showError)),
      server.onDidChangeFiles(throttled(REFRESH_MS, () => void this.refresh())),
    );
    this.panel.onDidDispose(() => {
      this.disposed = true;
      subscriptions.dispose();
      onDispose();
    });
  }

  reveal(content: Content): void {
    this.content = content;
    this.panel.reveal();
    this.draw();
  }

  dispose(): void {
    this.panel.dispose();
  }

  private async receive(message: PageMessage): Promise<void> {
    switch (message.type) {
      case "ready":
        // A hidden page is discarded, and says this again each time that it comes back.
        this.draw();
        return this.refresh();
      case "show":
        this.content = { ...this.content, subject: message.subject };
        this.draw();
        return;
      case "open":
        return this.open(message.files);
    }
  }

  private async refresh(): Promise<void> {
    const { folder } = this.content;
    if (this.disposed || !this.panel.visible) {
      return;
    }
    // The status item reports a server that is down. The last map stays meanwhile.
    const graph = await graphOf(this.server, folder).catch(() => undefined);
    if (graph && folder === this.content.folder) {
      this.content = { ...this.content, graph };
      this.draw();
    }
  }

  private draw(): void {
    if (this.disposed) {
      return;
    }
    const { graph, subject, folder } = this.content;
    const scene = sceneOf(graph, subject, folder.name);
    this.panel.title = `Map: ${scene.trail.at(-1)?.label ?? ""}`;
    void this.panel.webview.postMessage(scene);
  }

  private async open(paths: string[]): Promise<void> {
    const items = paths.map((path) => ({ label: withoutIcons(path), path }));
    const choice =
      items.length === 1
        ? items[0]
        : await vscode.window.showQuickPick(items, { placeHolder: "Choose a file to open" });
    if (choice) {
      // Files open next to the map, so that it stays in sight.
      const { One, Two } = vscode.ViewColumn;
      const viewColumn = this.panel.viewColumn === One ? Two : One;
      const uri = vscode.Uri.joinPath(this.content.folder.uri, choice.path);
      // The map keeps the keys, as a list does.
      await openPlace({ uri: uri.toString() }, { viewColumn, preserveFocus: true });
    }
  }
}

function graphOf(server: Server, folder: vscode.WorkspaceFolder): Promise<FileGraph> {
  return server.request(requests.graph, { textDocument: { uri: folder.uri.toString() } });
}
