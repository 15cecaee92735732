import * as vscode from "vscode";

import { command, cursorOf, requireFileEditor, selectedText } from "../editor";
import { requests } from "../protocol";
import type { Server } from "../server/server";
import { setting } from "../settings";
import { count } from "../text";
import { History } from "./history";
import { Picker } from "./picker";
import { ResultsView } from "./results";

export function registerSearch(server: Server, storage: vscode.Memento): vscode.Disposable {
  const history = new History(storage);
  const results = new ResultsView();
  let picker: Picker | undefined;
  return vscode.Disposable.from(
    results,
    command("search", () => {
      if (!picker) {
        picker = new Picker(server, history, results, () => (picker = undefined));
        picker.show();
      }
    }),
    command("search.openToSide", () => picker?.perform("openToSide")),
    command("search.keep", () => picker?.perform("keep")),
    command("clearResults", () => results.clear()),
    command("findSimilar", () => findSimilar(server, results)),
    command("copyContext", () => copyContext(server)),
  );
}

async function findSimilar(server: Server, results: ResultsView): Promise<void> {
  const editor = requireFileEditor();
  const cursor = cursorOf(editor);
  const reply = await busy("Finding similar code", () =>
    server.request(requests.similar, { ...cursor, limit: setting("search.limit") }),
  );
  const path = vscode.workspace.asRelativePath(editor.document.uri);
  await results.show(`Similar to ${path}:${cursor.position.line + 1}`, reply);
}

async function copyContext(server: Server): Promise<void> {
  const task = await vscode.window.showInputBox({
    title: "Copy Context for a Task",
    prompt: "The code, tests and docs that the task needs are copied as Markdown.",
    placeHolder: "Describe the task",
    value: selectedText(),
  });
  if (!task?.trim()) {
    return;
  }
  const { markdown, tokens } = await busy("Gathering context", () =>
    server.request(requests.context, { task }),
  );
  await vscode.env.clipboard.writeText(markdown);
  void vscode.window.showInformationMessage(`Copied about ${count(tokens, "token")} of context.`);
}

function busy<Reply>(title: string, job: () => Promise<Reply>): Thenable<Reply> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, job);
}
