import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import path from "node:path";

/** What the .vsix carries for installing the server. scripts/package.py assembles it. */
export interface Bundle {
  /** A digest of the wheel and the lock. An environment is good for exactly one. */
  digest: string;
  wheel: string;
  lock: string;
  /** Present in the per-platform builds. */
  uv: string | undefined;
}

export async function readBundle(folder: string): Promise<Bundle> {
  const text = await readFile(path.join(folder, "bundle.json"), "utf8");
  const { digest, wheel } = JSON.parse(text) as { digest: string; wheel: string };
  const uv = path.join(folder, process.platform === "win32" ? "uv.exe" : "uv");
  return {
    digest,
    wheel: path.join(folder, wheel),
    lock: path.join(folder, "requirements.txt"),
    uv: existsSync(uv) ? uv : undefined,
  };
}
