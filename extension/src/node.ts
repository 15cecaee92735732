import type { Place, TestCommand } from "./protocol";

/** A row of a tree view, as plain data. */
export interface TreeNode {
  label: string;
  description?: string;
  tooltip?: string;
  /** A codicon's name. Without one, the row gets its file's icon and badges. */
  icon?: string;
  /** What a click opens. */
  place?: Place;
  /** What runs the tests that the row stands for. */
  commands?: TestCommand[];
  children?: TreeNode[];
  expanded?: boolean;
}

const KIND_ICONS: Record<string, string> = {
  function: "symbol-function",
  method: "symbol-method",
  class: "symbol-class",
  interface: "symbol-interface",
  trait: "symbol-interface",
  struct: "symbol-struct",
  enum: "symbol-enum",
  type: "symbol-type-parameter",
  module: "symbol-namespace",
  constant: "symbol-constant",
  variable: "symbol-variable",
  field: "symbol-field",
  property: "symbol-property",
  enum_member: "symbol-enum-member",
  macro: "symbol-snippet",
  table: "table",
  test: "beaker",
  section: "book",
  route: "plug",
};

export function iconOfKind(kind: string): string {
  return KIND_ICONS[kind] ?? "file";
}
