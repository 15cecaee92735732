import type { IndexStatus } from "../protocol";

export type ServerState =
  | { phase: "untrusted" | "noFolder" | "installing" | "cancelled" | "starting" | "restarting" }
  | { phase: "failed"; message: string }
  | { phase: "running"; status: IndexStatus };
