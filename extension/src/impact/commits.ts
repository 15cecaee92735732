import * as vscode from "vscode";

/** Tells of commits. They change no indexed file, so the server has nothing to report. */
export class CommitWatcher implements vscode.Disposable {
  private readonly watchers = new Map<string, vscode.Disposable>();

  constructor(private readonly onCommit: () => void) {}

  /** These lie outside the workspace if that is a linked work tree, or a part of a repository. */
  watch(gitFolders: string[]): void {
    for (const folder of gitFolders.filter((each) => !this.watchers.has(each))) {
      const logs = vscode.Uri.joinPath(vscode.Uri.parse(folder), "logs");
      const watcher = vscode.workspace.createFileSystemWatcher(
        new vscode.RelativePattern(logs, "HEAD"),
      );
      watcher.onDidChange(this.onCommit);
      watcher.onDidCreate(this.onCommit);
      this.watchers.set(folder, watcher);
      // A commit may have come between the answer and the start of the watch.
      this.onCommit();
    }
  }

  dispose(): void {
    vscode.Disposable.from(...this.watchers.values()).dispose();
  }
}
