/** What the extension and the map's page tell each other. */

/** What a map is of. The project is the folder "". */
export interface Subject {
  kind: "file" | "folder";
  path: string;
}

export interface MapNode {
  id: string;
  /** A group is some files of one folder that did not fit. */
  kind: "file" | "folder" | "group";
  path: string;
  label: string;
  /** A sentence for the caption and for screen readers. */
  description: string;
  /** Whether it is, or holds, a core module. */
  core: boolean;
  isSubject: boolean;
  files: string[];
}

export interface MapEdge {
  /** The user. */
  source: string;
  target: string;
  /** How many pairs of files it stands for. */
  weight: number;
  /** False if none of them is an import, as when a view renders a template. */
  isImport: boolean;
  /** A minor edge has no line. It shows when one of its boxes is highlighted. */
  minor: boolean;
}

export interface Scene {
  /** The way from the project down to the subject. */
  trail: (Subject & { label: string })[];
  nodes: MapNode[];
  edges: MapEdge[];
  note: string;
}

export type PageMessage =
  { type: "ready" } | { type: "show"; subject: Subject } | { type: "open"; files: string[] };
