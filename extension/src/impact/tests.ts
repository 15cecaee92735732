/** Runs the affected tests with their runner's own commands, or copies those. */

import * as vscode from "vscode";

import type { TestCommand } from "../protocol";

/** One after another, since two runners may share a database or a port. */
export async function runTests(commands: TestCommand[]): Promise<void> {
  for (const command of commands) {
    const execution = await vscode.tasks.executeTask(taskOf(command, command === commands[0]));
    if (command !== commands.at(-1)) {
      await endOf(execution);
    }
  }
}

export async function copyCommands(commands: TestCommand[]): Promise<void> {
  await vscode.env.clipboard.writeText(commands.map(({ text }) => text).join("\n"));
  vscode.window.setStatusBarMessage("Copied the test command.", 3_000);
}

/** No shell takes part, so a path stays text whatever it holds. */
function taskOf(command: TestCommand, isFirst: boolean): vscode.Task {
  const folder = vscode.Uri.parse(command.folder);
  const [name = "", ...rest] = command.arguments;
  const isRelative = name.includes("/") && !name.startsWith("/");
  const program = isRelative ? vscode.Uri.joinPath(folder, name).fsPath : name;
  const options = { cwd: folder.fsPath, env: Object.fromEntries(command.environment) };
  const task = new vscode.Task(
    { type: "process" },
    vscode.workspace.getWorkspaceFolder(folder) ?? vscode.TaskScope.Workspace,
    `Affected tests (${command.runner})`,
    "Cardinal",
    new vscode.ProcessExecution(program, rest, options),
    [],
  );
  task.presentationOptions = { clear: isFirst };
  return task;
}

function endOf(execution: vscode.TaskExecution): Promise<void> {
  return new Promise((resolve) => {
    const check = () => {
      if (!vscode.tasks.taskExecutions.includes(execution)) {
        listener.dispose();
        resolve();
      }
    };
    const listener = vscode.tasks.onDidEndTask(check);
    check();
  });
}
