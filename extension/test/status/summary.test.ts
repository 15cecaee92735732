import { expect, test } from "vitest";

import type { IndexStatus } from "../../src/protocol";
import { summarize } from "../../src/status/summary";
import { status } from "../samples";

test.each<[Partial<IndexStatus>, string, string]>([
  [{}, "", "Ready: 1,200 files, 1 definition"],
  [{ state: "scanning", pendingFiles: 40 }, "reading files", "40 files to go"],
  [{ state: "scanning", pendingLinks: 7 }, "finding dependents", "7 files to go"],
  [{ state: "embedding", vectors: 1, pendingVectors: 3 }, "indexing 25%", "meaning is 25% ready"],
  [{ state: "embedding" }, "preparing", "Text search is ready"],
  [{ state: "embedding", pendingVectors: 3, message: "Downloading" }, "indexing 0%", "Downloading"],
  [{ state: "scanning", rebuilding: true }, "rebuilding", "Rebuilding the index"],
  [{ state: "degraded", reason: "The model is missing" }, "limited", "The model is missing"],
  [{ state: "scanning", paused: true }, "paused", "Indexing is paused"],
])("%j", (changes, label, detail) => {
  const summary = summarize({ phase: "running", status: status(changes) });
  expect(summary.label).toBe(label);
  expect(summary.detail).toContain(detail);
});
