import * as vscode from "vscode";

import { setContext } from "../editor";
import type { SearchReply } from "../protocol";
import { localFolders } from "../server/server";
import { dotted } from "../text";
import { Tree } from "../tree";
import { caveats, listRow } from "./rows";

/** The list that keeps results open beside the editor. */
export class ResultsView implements vscode.Disposable {
  private readonly tree = new Tree("cardinal.results");

  async show(heading: string, reply: SearchReply): Promise<void> {
    const withFolder = localFolders().length > 1;
    const rows = reply.results.map((hit) => listRow(hit, withFolder));
    this.tree.show(rows, dotted(heading, rows.length === 0 && "nothing found", caveats(reply)));
    await setContext("hasResults", true);
    await this.tree.focus();
  }

  async clear(): Promise<void> {
    this.tree.show([]);
    await setContext("hasResults", false);
  }

  dispose(): void {
    this.tree.dispose();
  }
}
