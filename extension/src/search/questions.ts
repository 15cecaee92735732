/** The searches that the picker and the results list put to the server. */

import * as vscode from "vscode";

import { cursorOf } from "../editor";
import { requests, type SearchReply } from "../protocol";
import type { Server } from "../server/server";
import { setting } from "../settings";
import { messageOf } from "../text";
import { locate } from "./anchors";
import { asSearchReply, grepParams, type Mode } from "./exact";
import { withoutEmptyFilters, withoutRefused } from "./filters";
import { isLong } from "./pasted";
import type { Question } from "./results";
import { linesOf } from "./source";

/** Search, leaving out any filter that is only half typed. `refusal` says what is wrong with it. */
export async function searchAsTyped(
  server: Server,
  typed: string,
  mode: Mode,
  token?: vscode.CancellationToken,
): Promise<{ reply: SearchReply; refusal?: string }> {
  if (mode !== "ranked") {
    const found = await server.request(requests.grep, grepParams(typed, mode), token);
    return { reply: asSearchReply(found) };
  }
  const query = isLong(typed) ? typed : withoutEmptyFilters(typed) || typed;
  const threshold = setting("search.threshold") || undefined;
  try {
    const params = { query, limit: setting("search.limit"), threshold };
    return { reply: await server.request(requests.search, params, token) };
  } catch (error) {
    const refusal = messageOf(error);
    const rest = withoutRefused(query, refusal);
    if (!rest) {
      throw error;
    }
    return { ...(await searchAsTyped(server, rest, mode, token)), refusal };
  }
}

export function searchQuestion(server: Server, query: string, mode: Mode): Question {
  return {
    heading: () => (isLong(query) ? "Pasted text" : `“${query}”`),
    ask: async () => (await searchAsTyped(server, query, mode)).reply,
  };
}

export function similarQuestion(server: Server, editor: vscode.TextEditor): Question {
  const { textDocument, position: start } = cursorOf(editor);
  const anchor = { lines: editor.document.getText().split(/\r?\n/), position: start };
  const path = vscode.workspace.asRelativePath(editor.document.uri);
  return {
    heading: ({ subject }) => `Similar to ${subject ? `${subject} in ${path}` : path}`,
    ask: async () => {
      const position = locate(anchor, (await linesOf(textDocument.uri)) ?? []);
      if (!position) {
        throw new Error("The code that these results are like has gone.");
      }
      const limit = setting("search.limit");
      return server.request(requests.similar, { textDocument, position, limit });
    },
  };
}
