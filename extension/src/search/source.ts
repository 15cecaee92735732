/** Reads a result's present text without opening it, which would wake every language server. */

import * as vscode from "vscode";

import type { Place } from "../protocol";

interface Source {
  text: string;
  /** Where the file's name does not tell. */
  languageId?: string;
}

interface Notebook {
  cells: { cell_type: string; source: string | string[] }[];
  metadata?: { language_info?: { name?: string } };
}

/** The text of the place's file, or of its cell in a notebook. */
export async function sourceOf({ uri, cell }: Place): Promise<Source> {
  const file = vscode.Uri.parse(uri);
  const open = vscode.workspace.textDocuments.find(
    (document) => document.uri.toString() === file.toString(),
  );
  const text = open?.getText() ?? decode(await vscode.workspace.fs.readFile(file));
  if (!cell) {
    return { text, languageId: open?.languageId };
  }
  const { cells, metadata } = JSON.parse(text) as Notebook;
  const found = cells[cell.index];
  return {
    text: [found?.source ?? []].flat().join(""),
    languageId: found?.cell_type === "code" ? metadata?.language_info?.name : "markdown",
  };
}

/** Undefined for a file that has gone. */
export async function linesOf(uri: string): Promise<string[] | undefined> {
  const source = await sourceOf({ uri }).catch(() => undefined);
  return source?.text.split(/\r\n?|\n/);
}

function decode(bytes: Uint8Array): string {
  const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
  return new TextDecoder(isUtf16 ? "utf-16le" : "utf-8").decode(bytes);
}
