/** The server's state in words. */

import type { IndexStatus } from "../protocol";
import type { ServerState } from "../server/state";
import { count, dotted, plain } from "../text";

export interface Summary {
  icon: string;
  /** A word or two for the status bar. Empty when all is well. */
  label: string;
  /** A sentence, with the remedy if one is needed. */
  detail: string;
}

const BUSY = "sync~spin";

export function summarize(state: ServerState): Summary {
  switch (state.phase) {
    case "untrusted":
      return summary("shield", "restricted", "Cardinal starts once you trust this folder.");
    case "noFolder":
      return summary("folder", "no folder", "Open a folder to use Cardinal.");
    case "installing":
      return summary(BUSY, "installing", "Cardinal is installing its server.");
    case "cancelled":
      return summary(
        "circle-slash",
        "not installed",
        'The installation was cancelled. Run "Cardinal: Restart Server" to continue.',
      );
    case "starting":
      return summary(BUSY, "starting", "Cardinal is starting.");
    case "restarting":
      return summary(BUSY, "restarting", "Cardinal's server stopped and is being restarted.");
    case "failed":
      return summary("error", "stopped", state.message);
    case "running":
      return summarizeIndex(state.status);
  }
}

function summarizeIndex(status: IndexStatus): Summary {
  const size = `${count(status.files, "file")}, ${count(status.definitions, "definition")}`;
  if (status.paused) {
    return summary("debug-pause", "paused", dotted("Indexing is paused", backlog(status), size));
  }
  if (status.rebuilding) {
    return summary(BUSY, "rebuilding", dotted("Rebuilding the index", backlog(status), size));
  }
  switch (status.state) {
    case "ready":
      return summary("compass", "", dotted(`Ready: ${size}`, plain(status.message ?? "")));
    case "degraded":
      return summary("warning", "limited", plain(status.reason ?? size));
    case "scanning":
      return status.pendingFiles === 0 && status.pendingLinks > 0
        ? summary(
            BUSY,
            "finding dependents",
            dotted("Finding dependents", toGo(status.pendingLinks), size),
          )
        : summary(BUSY, "reading files", dotted("Reading files", backlog(status), size));
    case "embedding": {
      const label = status.pendingVectors > 0 ? `indexing ${readyPercent(status)}%` : "preparing";
      const progress = plain(status.message ?? backlog(status) ?? "search by meaning is starting");
      return summary(BUSY, label, dotted("Text search is ready", progress, size));
    }
  }
}

/** What remains to be indexed, if anything. */
export function backlog(status: IndexStatus): string | undefined {
  if (status.pendingFiles > 0) {
    return toGo(status.pendingFiles);
  }
  return status.pendingVectors > 0
    ? `search by meaning is ${readyPercent(status)}% ready`
    : undefined;
}

function toGo(files: number): string {
  return `${count(files, "file")} to go`;
}

function readyPercent({ vectors, pendingVectors }: IndexStatus): number {
  return Math.floor((100 * vectors) / (vectors + pendingVectors));
}

function summary(icon: string, label: string, detail: string): Summary {
  return { icon, label, detail };
}
