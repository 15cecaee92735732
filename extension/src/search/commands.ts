import * as vscode from "vscode";

import { command, requireFileEditor, selectedText } from "../editor";
import { requests } from "../protocol";
import type { Server } from "../server/server";
import { count, plain, withoutLinks } from "../text";
import type { Mode } from "./exact";
import { History } from "./history";
import { isLong, terminalSelection } from "./pasted";
import { Picker } from "./picker";
import { registerPreviews } from "./preview";
import { similarQuestion } from "./questions";
import { ResultsView } from "./results";

export function registerSearch(server: Server, storage: vscode.Memento): vscode.Disposable {
  const history = new History(storage);
  const results = new ResultsView(server);
  let picker: Picker | undefined;
  const search = (text: string, mode: Mode = "ranked") => {
    picker ??= new Picker(server, history, results, () => (picker = undefined));
    picker.show(text, mode);
  };
  const searchFor = (text: string, absence: string) => {
    if (!text.trim()) {
      throw new Error(absence);
    }
    search(text);
  };
  return vscode.Disposable.from(
    results,
    registerPreviews(),
    command("search", () => picker ?? search(selectedText())),
    command("searchExact", () => picker ?? search(selectedText(), "literal")),
    command("searchClipboard", async () =>
      searchFor(await vscode.env.clipboard.readText(), "The clipboard holds no text."),
    ),
    command("searchTerminal", async () =>
      searchFor(await terminalSelection(), "Select some text in the terminal first."),
    ),
    command("search.openToSide", () => picker?.perform("openToSide")),
    command("search.keep", () => picker?.perform("keep")),
    command("clearResults", () => results.clear()),
    command("refreshResults", () => busy("Searching", () => results.refresh())),
    command("findSimilar", () => {
      const question = similarQuestion(server, requireFileEditor());
      return busy("Finding similar code", () => results.show(question));
    }),
    command("copyContext", () => copyContext(server)),
  );
}

async function copyContext(server: Server): Promise<void> {
  const selected = selectedText();
  const attached = isLong(selected) ? selected : "";
  const typed = await vscode.window.showInputBox({
    title: "Copy Context for a Task",
    prompt: "The code, tests and docs that the task needs are copied as Markdown.",
    placeHolder: attached ? "Describe the task, or just use the selection" : "Describe the task",
    value: attached ? "" : selected,
  });
  const task = `${typed ?? ""}\n${attached}`.trim();
  if (typed === undefined || !task) {
    return;
  }
  const { markdown, tokens, parts, weak, gaps } = await busy("Gathering context", () =>
    server.request(requests.context, { task }),
  );
  const doubts = gaps.map(({ message }) => message);
  const tell = (outcome: string) => withoutLinks(plain([outcome, ...doubts].join(" ")));
  if (parts === 0) {
    void vscode.window.showWarningMessage(tell("Nothing matches the task, so nothing was copied."));
    return;
  }
  if (weak) {
    const message = tell("The task matches the code only weakly, so nothing was copied.");
    if (!(await vscode.window.showWarningMessage(message, "Copy Anyway"))) {
      return;
    }
  }
  await vscode.env.clipboard.writeText(markdown);
  const copied = `Copied about ${count(tokens, "token")} of context.`;
  void vscode.window.showInformationMessage(tell(copied));
}

function busy<Reply>(title: string, job: () => Promise<Reply>): Thenable<Reply> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, job);
}
