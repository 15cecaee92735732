/** The messages that Cardinal adds to the Language Server Protocol. */

import { NotificationType, RequestType } from "vscode-languageserver-protocol";
import type {
  Location,
  Position,
  Range,
  TextDocumentIdentifier,
} from "vscode-languageserver-protocol";

export interface IndexStatus {
  state: "scanning" | "embedding" | "ready" | "degraded";
  reason?: string | null;
  /** What the indexer is busy with apart from files, such as the model's download. */
  message?: string | null;
  /** The URI of the settings file that `reason` finds fault with. */
  settingsFile?: string;
  paused: boolean;
  /** Whether a new index is being built, while the old one answers. */
  rebuilding: boolean;
  files: number;
  definitions: number;
  vectors: number;
  pendingFiles: number;
  pendingLinks: number;
  pendingVectors: number;
  /** Grows whenever files or links change. */
  revision: number;
}

/** A reason why an answer may be incomplete. */
export interface Gap {
  kind: string;
  message: string;
}

export interface Hit {
  location: Location;
  selectionRange: Range;
  path: string;
  folder: string;
  name: string;
  qualifiedName: string;
  kind: string;
  purpose: string | null;
  /** How many files depend on the definition itself, or on the file if the hit is one. */
  ownDependentsCount: number | null;
  isCoreModule: boolean;
  isStale: boolean;
  /** Why the query leads here beyond its words, as in "handles GET /issues/{id}". */
  reason?: string | null;
  /** The query was an exact name, and this hit neither has that name nor mentions it. */
  isApart?: boolean;
  cell?: Cell;
}

export interface SearchReply {
  results: Hit[];
  /** Whether vectors took part. */
  semantic: boolean;
  /** Whether the first results are likely to miss what was asked for. */
  weak: boolean;
  status: IndexStatus;
  gaps: Gap[];
  /** The definition that similar code is like. Absent for a file. */
  subject?: string | null;
  /** How the query was read, where that is not as it was typed. */
  remarks?: string[];
}

export interface GrepParams {
  pattern: string;
  filters: string;
  regex: boolean;
  limit: number;
}

export interface LineMatch {
  /** The first match on the line. */
  location: Location;
  path: string;
  folder: string;
  text: string;
  /** Of the innermost definition around the line. */
  kind: string | null;
  definition: string | null;
}

export interface GrepReply {
  matches: LineMatch[];
  total: number;
  status: IndexStatus;
  gaps: Gap[];
}

export interface Context {
  markdown: string;
  tokens: number;
  /** How many pieces of code it holds. */
  parts: number;
  weak: boolean;
  gaps: Gap[];
}

/** A file, or a span in one. */
export interface Place {
  uri: string;
  range?: Range | null;
  cell?: Cell;
}

/** Where a result is in a notebook. Its range is in the notebook's file as text. */
export interface Cell {
  index: number;
  position: Position;
}

export type PathPlace = Place & { path: string };

export type Use = PathPlace & {
  certain: boolean;
  isTest: boolean;
  /** "mention" where the name only stands in a string, a template or configuration. */
  kind: string;
  container: string | null;
};

export type Named = PathPlace & { name: string; kind: string };

export type Change = Named & { change: "added" | "modified" | "removed" | "renamed" };

export interface TestCommand {
  runner: string;
  /** The URI of the folder to run it in. */
  folder: string;
  /** The program first. One with a `/` is relative to the folder. */
  arguments: string[];
  environment: [string, string][];
  /** The same as one line, for a shell in the workspace folder. */
  text: string;
}

export type Test = PathPlace & {
  name?: string | null;
  likely: boolean;
  why: string;
  command: TestCommand | null;
};

export type Card = PathPlace & {
  id: string;
  role: string;
  invariants?: string[];
  risks?: string[];
  /** What a card on other code has to do with this. */
  why?: string;
};

export interface Impact {
  /** False if the answer has a gap, which `reason` names. An empty list then proves nothing. */
  known: boolean;
  reason?: string | null;
  target?: Named | null;
  changed?: Change[];
  /** The URIs of git's own folders, in which a commit shows. */
  gitFolders?: string[];
  /** What still names something removed. The target's name is empty for a file. */
  broken?: (Use & { target: { uri: string; name: string } })[];
  isCoreModule: boolean;
  coreReason?: string | null;
  dependents: Use[];
  transitive: (PathPlace & { depth: number })[];
  entryPoints: Named[];
  tests: Test[];
  commands: TestCommand[];
  commandNotes: string[];
  docs: PathPlace[];
  cards: Card[];
  relatedCards?: Card[];
}

export interface GraphFile {
  path: string;
  dependents: number | null;
  isCoreModule: boolean;
  /** Such as "source", "test" or "example". */
  role: string;
}

export interface FileGraph {
  root: string;
  gaps: Gap[];
  files: GraphFile[];
  /** Pairs of indexes into `files`: the importer, then what it imports. */
  edges: [number, number][];
  /** Likewise, for uses without an import, as of a template or a route. */
  uses?: [number, number][];
}

export interface CoreModule {
  uri: string;
  reason: string;
}

export interface Health {
  ok: boolean;
  checks: { name: string; ok: boolean; message: string }[];
}

interface InDocument {
  textDocument: TextDocumentIdentifier;
}
export type AtPosition = InDocument & { position: Position };
type Nothing = Record<string, never>;

const request = <Params, Reply>(method: string) => new RequestType<Params, Reply, void>(method);

export const statusNotification = new NotificationType<IndexStatus>("cardinal/status");

export const focusNotification = new NotificationType<Nothing>("cardinal/windowFocused");

export const requests = {
  search: request<{ query: string; limit: number; threshold?: number }, SearchReply>(
    "workspace/semanticSearch",
  ),
  grep: request<GrepParams, GrepReply>("cardinal/grep"),
  similar: request<AtPosition & { limit: number }, SearchReply>("cardinal/similar"),
  context: request<{ task: string }, Context>("cardinal/context"),
  impact: request<AtPosition, Impact>("cardinal/impact"),
  diffImpact: request<Nothing, Impact>("cardinal/diffImpact"),
  graph: request<Partial<InDocument>, FileGraph>("cardinal/graph"),
  coreModules: request<Nothing, CoreModule[]>("cardinal/coreModules"),
  status: request<Nothing, IndexStatus>("cardinal/status"),
  pause: request<{ paused: boolean }, unknown>("cardinal/pause"),
  rebuild: request<Nothing, unknown>("cardinal/rebuild"),
  explainFile: request<InDocument, { indexed: boolean; reason: string | null }>(
    "cardinal/explainFile",
  ),
  doctor: request<Nothing, Health>("cardinal/doctor"),
};
