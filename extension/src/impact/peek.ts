import * as vscode from "vscode";
import type { Location, Position } from "vscode-languageserver-protocol";

import { command, toPosition, toRange } from "../editor";

/** The command behind the server's code lenses. VS Code's own wants its types, not JSON. */
export function registerDependentsPeek(): vscode.Disposable {
  return command("showDependents", (uri: string, position: Position, locations: Location[]) =>
    vscode.commands.executeCommand(
      "editor.action.peekLocations",
      vscode.Uri.parse(uri),
      toPosition(position),
      locations.map((each) => new vscode.Location(vscode.Uri.parse(each.uri), toRange(each.range))),
      "peek",
    ),
  );
}
