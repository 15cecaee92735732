const DELAYS_MS = [500, 2_000, 5_000, 15_000, 30_000];
/** A server that ran this long was healthy, so its crash starts a new series. */
const HEALTHY_MS = 180_000;

/** Spaces out the restarts of a crashing server, and knows when to give up. */
export class Backoff {
  private crashes = 0;

  /** How long to wait after this crash, or nothing if it is one too many. */
  delayAfterCrash(uptimeMs: number): number | undefined {
    if (uptimeMs >= HEALTHY_MS) {
      this.reset();
    }
    return DELAYS_MS[this.crashes++];
  }

  reset(): void {
    this.crashes = 0;
  }
}
