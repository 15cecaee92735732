import type { IndexStatus } from "../protocol";

export type ServerState =
  | { phase: "untrusted" | "noFolder" | "installing" | "cancelled" | "starting" | "restarting" }
  | { phase: "failed"; message: string }
  | { phase: "running"; status: IndexStatus };

/** Differs between two states if an answer about dependents may. */
export function filesVersion(state: ServerState): string {
  if (state.phase !== "running") {
    return state.phase;
  }
  const { revision, files, pendingFiles, pendingLinks, state: stage } = state.status;
  return [revision, files, pendingFiles, pendingLinks, stage].join();
}

/** Whether a change deserves a line in the log. A failure has its own. */
export function isNews(before: ServerState, after: ServerState): boolean {
  if (before.phase === "running" && after.phase === "running") {
    return !!after.status.reason && after.status.reason !== before.status.reason;
  }
  return after.phase !== before.phase && after.phase !== "failed";
}

export function isIndexing(state: ServerState): boolean {
  const status = state.phase === "running" && state.status;
  return status && !status.paused && ["scanning", "embedding"].includes(status.state);
}
