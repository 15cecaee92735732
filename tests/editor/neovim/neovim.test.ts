import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";

import { expect, onTestFinished, test } from "vitest";

import { CARDINAL, CHECKOUT, provided, Scratch } from "../harness/scratch";

test("Neovim's configuration gives diagnostics, search and hover, and takes nothing away", async () => {
  const scratch = new Scratch();
  onTestFinished(() => scratch.remove());
  const script = path.join(import.meta.dirname, "session.lua");
  const configuration = path.join(CHECKOUT, "editors", "neovim", "cardinal.lua");
  const PATH = [path.dirname(CARDINAL), process.env.PATH].join(path.delimiter);
  const { stdout } = await promisify(execFile)(
    provided("NVIM"),
    ["--clean", "-n", "--headless", "-l", script, configuration],
    {
      cwd: scratch.workspace,
      env: { ...scratch.env, PATH, XDG_STATE_HOME: scratch.path("state") },
    },
  );

  const seen = JSON.parse(stdout) as { diagnostics: string[]; landed: string[]; hover: string };
  expect(seen.diagnostics).toEqual(["LNV005 contrat"]);
  expect(seen.landed).toEqual(["shop/thumbnails.py", "thumbnail_size"]);
  expect(seen).toMatchObject({
    withCards: ["hover", "definition", "rename", "references"],
    withoutCards: ["hover"],
    omnifunc: "csscomplete#CompleteCSS",
  });
  expect(seen.hover).toMatch(/core module/i);
  expect(seen.hover).toMatch(/\d+ dependents: \[\w+\.py\]/);
});
