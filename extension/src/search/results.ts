import * as vscode from "vscode";

import { setContext } from "../editor";
import { throttled } from "../latest";
import type { Hit, SearchReply } from "../protocol";
import { localFolders, type Server } from "../server/server";
import { dotted } from "../text";
import { Tree } from "../tree";
import { type Anchor, locate } from "./anchors";
import { APART, caveats, listRow } from "./rows";
import { linesOf } from "./source";

const FOLLOW_MS = 50;

/** What a list answers, so that it can be asked again. */
export interface Question {
  heading: (reply: SearchReply) => string;
  ask: () => Promise<SearchReply>;
}

interface Kept {
  hit: Hit;
  /** A whole file and a notebook's cell need none. */
  anchor?: Anchor;
  isGone?: boolean;
}

/** The list that keeps results open beside the editor. Its rows follow their code as it moves. */
export class ResultsView implements vscode.Disposable {
  private readonly tree = new Tree("cardinal.results");
  private readonly subscriptions: vscode.Disposable;
  private question: Question | undefined;
  private message = "";
  private rows: Kept[] = [];
  /** The files whose rows may have moved. */
  private readonly changed = new Set<string>();

  constructor(server: Server) {
    const followSoon = throttled(FOLLOW_MS, () => void this.follow());
    const note = (uris: string[]) => {
      uris.forEach((uri) => this.changed.add(uri));
      followSoon();
    };
    const { workspace } = vscode;
    this.subscriptions = vscode.Disposable.from(
      this.tree,
      workspace.onDidChangeTextDocument(({ document }) => note([document.uri.toString()])),
      workspace.onDidCloseTextDocument(({ uri }) => note([uri.toString()])),
      server.onDidChangeFiles(() => note(this.rows.map(({ hit }) => keyOf(hit)))),
    );
  }

  /** `reply` is the answer, if the caller already has it. */
  async show(question: Question, reply?: SearchReply): Promise<void> {
    await this.fill(question, reply ?? (await question.ask()));
    await setContext("hasResults", true);
    await this.tree.focus();
  }

  async refresh(): Promise<void> {
    if (this.question) {
      await this.fill(this.question, await this.question.ask());
    }
  }

  async clear(): Promise<void> {
    this.question = undefined;
    this.rows = [];
    this.tree.show([]);
    await setContext("hasResults", false);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async fill(question: Question, reply: SearchReply): Promise<void> {
    const texts = await linesOfEach(reply.results.map(keyOf));
    this.question = question;
    this.rows = reply.results.map((hit) => {
      const lines = hit.kind === "file" || hit.cell ? undefined : texts.get(keyOf(hit));
      return { hit, anchor: lines && { lines, position: hit.selectionRange.start } };
    });
    const isEmpty = this.rows.length === 0;
    this.message = dotted(question.heading(reply), isEmpty && "nothing found", caveats(reply));
    this.draw();
  }

  private async follow(): Promise<void> {
    const rows = this.rows.filter(({ hit }) => this.changed.has(keyOf(hit)));
    this.changed.clear();
    const texts = await linesOfEach(rows.map(({ hit }) => keyOf(hit)));
    for (const row of rows) {
      const lines = texts.get(keyOf(row.hit));
      const start = lines && row.anchor && locate(row.anchor, lines);
      row.isGone = row.anchor ? !start : !lines;
      if (start) {
        row.hit = { ...row.hit, selectionRange: { start, end: start } };
      }
    }
    if (rows.length > 0 && this.question) {
      this.draw();
    }
  }

  private draw(): void {
    const withFolder = localFolders().length > 1;
    const rowsOf = (isApart: boolean) =>
      this.rows
        .filter(({ hit }) => !!hit.isApart === isApart)
        .map(({ hit, isGone }) => listRow(hit, withFolder, isGone));
    const [rows, children] = [rowsOf(false), rowsOf(true)];
    if (children.length > 0) {
      rows.push({ label: APART, icon: "ellipsis", children });
    }
    this.tree.show(rows, this.message);
  }
}

/** The URI as VS Code spells it. */
function keyOf(hit: Hit): string {
  return vscode.Uri.parse(hit.location.uri).toString();
}

async function linesOfEach(uris: string[]): Promise<Map<string, string[] | undefined>> {
  const read = async (uri: string) => [uri, await linesOf(uri)] as const;
  return new Map(await Promise.all([...new Set(uris)].map(read)));
}
