/** A real VS Code, as code-server, with the built .vsix in a clean profile. */

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";

import { provided, type Scratch } from "./scratch";

export type Settings = Record<string, unknown>;

const BASE_SETTINGS: Settings = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "security.workspace.trust.startupPrompt": "always",
  "search.useIgnoreFiles": false,
  "telemetry.telemetryLevel": "off",
  "terminal.integrated.gpuAcceleration": "off",
  "typescript.disableAutomaticTypeAcquisition": true,
  // The tests switch theme through the browser, which leaves an open picker or hover alone.
  "window.autoDetectColorScheme": true,
  "workbench.editor.enablePreviewFromQuickOpen": true,
  "workbench.editor.useModal": "off",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
};

export class CodeServer {
  url = "";
  private process: ChildProcess | undefined;

  constructor(
    private readonly scratch: Scratch,
    private readonly settings: Settings,
  ) {}

  /** Beside `vsix`, a second language extension is installed. */
  async start(flags: string[], variables: NodeJS.ProcessEnv = {}, vsix?: string): Promise<void> {
    const { scratch } = this;
    const prefix = provided("CODE_SERVER");
    // Not bin/code-server, which takes `node` from the PATH and splits arguments at spaces.
    const node = path.join(prefix, "bin", "node");
    const args = [
      path.join(prefix, "share", "code-server", "out", "node", "entry.js"),
      `--config=${scratch.path("config.yaml")}`,
      `--user-data-dir=${scratch.path("data")}`,
      `--extensions-dir=${scratch.path("extensions")}`,
      "--disable-telemetry",
      "--disable-update-check",
    ];
    const env = { ...scratch.env, EXTENSIONS_GALLERY: "{}", ...variables };
    this.configure({});
    const neighbour = path.join(import.meta.dirname, "..", "neighbour");
    cpSync(neighbour, scratch.path("extensions", "test.neighbour-1.0.0"), { recursive: true });
    if (vsix) {
      execFileSync(node, [...args, "--install-extension", vsix], { env, stdio: "pipe" });
    }

    const serve = ["--bind-addr=127.0.0.1:0", "--auth=none", "--disable-proxy", ...flags];
    const child = spawn(node, [...args, ...serve], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.process = child;
    this.url = await new Promise((resolve, reject) => {
      child.on("exit", (status) => reject(new Error(`code-server exited with ${String(status)}`)));
      createInterface({ input: child.stdout }).on("line", (line) => {
        const url = /HTTP server listening on (\S+)/.exec(line)?.[1];
        if (url) {
          resolve(url);
        }
      });
    });
  }

  /** Set the user's settings to the starting ones plus `changes`. Open windows follow. */
  configure(changes: Settings): void {
    const text = JSON.stringify({ ...BASE_SETTINGS, ...this.settings, ...changes });
    // A remote window reads machine-scoped settings only from the second file.
    for (const scope of ["User", "Machine"]) {
      mkdirSync(this.scratch.path("data", scope), { recursive: true });
      writeFileSync(this.scratch.path("data", scope, "settings.json"), text);
    }
  }

  /** What every window has written to Cardinal's output channel. */
  log(): string {
    const folder = this.scratch.path("data", "logs");
    const files = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
    return files
      .map(String)
      .filter((file) => path.basename(file) === "Cardinal.log")
      .map((file) => readFileSync(path.join(folder, file), "utf8"))
      .join("\n");
  }

  /** The IDs of the language servers that this editor has running. */
  languageServers(): number[] {
    const table = execFileSync("ps", ["-A", "-ww", "-o", "pid=,pgid=,args="], { encoding: "utf8" });
    return [...table.matchAll(/^\s*(\d+)\s+(\d+) .*cardinal lsp$/gm)]
      .filter(([, , group]) => Number(group) === this.process?.pid)
      .map(([, pid]) => Number(pid));
  }

  /** Keep the language servers from answering while `steps` run. */
  async withServersHeld(steps: () => Promise<void>): Promise<void> {
    const servers = this.languageServers();
    servers.forEach((pid) => process.kill(pid, "SIGSTOP"));
    try {
      await steps();
    } finally {
      servers.forEach((pid) => process.kill(pid, "SIGCONT"));
    }
  }

  async stop(): Promise<void> {
    const child = this.process;
    if (child?.pid && child.exitCode === null) {
      const exited = once(child, "exit");
      process.kill(-child.pid, "SIGTERM");
      await exited;
    }
  }
}
