import { defineConfig } from "vitest/config";

export default defineConfig({
  cacheDir: "../../node_modules/.vite",
  test: {
    // One worker without isolation, so that the test files share one running editor.
    isolate: false,
    maxWorkers: 1,
    // Nothing here is timed: the limits are wide enough for a first download on a busy machine.
    testTimeout: 400_000,
    hookTimeout: 400_000,
    expect: { poll: { timeout: 25_000, interval: 100 } },
    reporters: ["verbose"],
  },
});
