import * as vscode from "vscode";

/** Runs a job after a pause. Scheduling another cancels it, whether it waits or runs. */
export class LatestJob implements vscode.Disposable {
  private timer: NodeJS.Timeout | undefined;
  private source: vscode.CancellationTokenSource | undefined;

  schedule(delayMs: number, job: (token: vscode.CancellationToken) => unknown): void {
    this.cancel();
    const { token } = (this.source = new vscode.CancellationTokenSource());
    this.timer = setTimeout(() => void job(token), delayMs);
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.source?.cancel();
  }

  dispose(): void {
    this.cancel();
  }
}

/**
 * Wrap a job so that calls start it at most once per interval, with the last call never lost.
 * Unlike a debounce, a steady stream of calls (as during indexing) does not starve it.
 */
export function throttled(intervalMs: number, job: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  return () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      job();
    }, intervalMs);
  };
}
