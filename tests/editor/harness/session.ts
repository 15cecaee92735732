import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";

import { type Browser, chromium } from "playwright-core";

import { CodeServer, type Settings } from "./codeServer";
import { ARTIFACTS, provided, Scratch } from "./scratch";
import { START_TIMEOUT_MS, STEP_TIMEOUT_MS } from "./timeouts.mts";
import { Workbench } from "./workbench";

const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  // Blocking by route instead would disable the service worker that webviews need.
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/** An editor, a browser to see it in, and a workspace to open. */
export class Session {
  readonly scratch = new Scratch();
  readonly editor: CodeServer;
  private browser: Browser | undefined;

  constructor(settings: Settings) {
    this.editor = new CodeServer(this.scratch, settings);
  }

  /** Open a window on a folder or a .code-workspace file, or on nothing. */
  async openWindow(query: { folder: string } | { workspace: string } | { ew: "true" }) {
    const executablePath = provided("CHROMIUM");
    this.browser ??= await chromium.launch({ executablePath, args: CHROMIUM_FLAGS });
    const page = await this.browser.newPage({
      viewport: { width: 1280, height: 760 },
      colorScheme: "dark",
      permissions: ["clipboard-read", "clipboard-write"],
    });
    page.setDefaultTimeout(STEP_TIMEOUT_MS);
    page.setDefaultNavigationTimeout(START_TIMEOUT_MS);
    await page.goto(`${this.editor.url}?${new URLSearchParams(query).toString()}`);
    return new Workbench(page);
  }

  /** Keep a picture of every window, and the log, for a test that failed. */
  async keepEvidence(test: string): Promise<void> {
    const stem = path.join(ARTIFACTS, `failed-${test.replaceAll(/\W+/g, "-")}`);
    mkdirSync(ARTIFACTS, { recursive: true });
    writeFileSync(`${stem}.log`, this.editor.log());
    const pages = this.browser?.contexts().flatMap((context) => context.pages()) ?? [];
    for (const [index, page] of pages.entries()) {
      await page.screenshot({ path: `${stem}-${index}.png` });
    }
  }

  async close(): Promise<void> {
    await this.browser?.close();
    await this.editor.stop();
    this.scratch.remove();
  }
}
