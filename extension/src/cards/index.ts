/** Help with writing cards that the protocol has no word for. The server does the rest. */

import * as vscode from "vscode";

import { command } from "../editor";
import type { Server } from "../server/server";
import { addCard, fillBlank } from "./add";
import { registerConfigProblems } from "./configProblems";
import { showRule } from "./rules";
import { registerTyping } from "./typing";

export function registerCards(server: Server): vscode.Disposable {
  return vscode.Disposable.from(
    command("addCard", () => addCard(server)),
    command("cards.fillBlank", fillBlank),
    command("cards.showRule", showRule),
    registerTyping(),
    registerConfigProblems(),
  );
}
