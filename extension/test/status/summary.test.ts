import { expect, test } from "vitest";

import type { IndexStatus } from "../../src/protocol";
import { summarize } from "../../src/status/summary";
import { status } from "../samples";

test.each<[Partial<IndexStatus>, string, string]>([
  [{}, "", "Ready: 1,200 files, 1 definition"],
  [{ state: "scanning", pendingFiles: 40 }, "reading files", "40 files to go"],
  [{ state: "scanning", pendingLinks: 7 }, "linking", "Linking 7 files"],
  [{ state: "embedding", vectors: 1, pendingVectors: 3 }, "25%", "25% embedded"],
  [{ state: "embedding" }, "preparing", "Text search is ready"],
  [{ state: "embedding", pendingVectors: 3, message: "Downloading" }, "0%", "Downloading"],
  [{ state: "scanning", rebuilding: true }, "rebuilding", "Rebuilding the index"],
  [{ state: "degraded", reason: "The model is missing" }, "limited", "The model is missing"],
  [{ state: "scanning", paused: true }, "paused", "Indexing is paused"],
])("%j", (changes, label, detail) => {
  const summary = summarize({ phase: "running", status: status(changes) });
  expect(summary.label).toBe(label);
  expect(summary.detail).toContain(detail);
});
