import { defineConfig } from "vitest/config";

import { START_TIMEOUT_MS, STEP_TIMEOUT_MS } from "./harness/timeouts.mts";

export default defineConfig({
  cacheDir: "../../node_modules/.vite",
  test: {
    // One worker without isolation, so that the test files share one running editor.
    isolate: false,
    maxWorkers: 1,
    testTimeout: START_TIMEOUT_MS + STEP_TIMEOUT_MS,
    hookTimeout: START_TIMEOUT_MS + STEP_TIMEOUT_MS,
    expect: { poll: { timeout: STEP_TIMEOUT_MS, interval: 100 } },
    reporters: ["verbose"],
  },
});
