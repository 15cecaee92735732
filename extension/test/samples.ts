import type { Hit, IndexStatus } from "../src/protocol";

export function rangeAt(line: number) {
  return { start: { line, character: 4 }, end: { line, character: 9 } };
}

export function status(changes: Partial<IndexStatus> = {}): IndexStatus {
  const counts = { files: 1200, definitions: 1, vectors: 0 };
  const pending = { pendingFiles: 0, pendingLinks: 0, pendingVectors: 0 };
  return {
    state: "ready",
    paused: false,
    rebuilding: false,
    revision: 0,
    ...counts,
    ...pending,
    ...changes,
  };
}

export function hit(changes: Partial<Hit> = {}): Hit {
  return {
    location: { uri: "file:///shop/cart.py", range: rangeAt(9) },
    selectionRange: rangeAt(9),
    path: "src/cart.py",
    folder: "shop",
    name: "total",
    qualifiedName: "Cart.total",
    kind: "method",
    purpose: "Add up the lines.",
    ownDependentsCount: null,
    isCoreModule: false,
    isStale: false,
    ...changes,
  };
}
