// Bundles the extension and the map's script into dist/. With --dev, the output stays readable.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import process from "node:process";

import { build } from "esbuild";

const dev = process.argv.includes("--dev");
const common = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  minify: !dev,
  sourcemap: dev,
  metafile: true,
  logLevel: "warning",
};

const results = await Promise.all([
  build({
    ...common,
    entryPoints: ["src/extension.ts"],
    outdir: "dist",
    platform: "node",
    target: "node20",
    external: ["vscode"],
  }),
  build({ ...common, entryPoints: ["webview/map.ts", "webview/map.css"], outdir: "dist" }),
]);

// The bundled packages' licences ask for their notices to travel with them.
const packages = results
  .flatMap(({ metafile }) => Object.keys(metafile.inputs))
  .flatMap((input) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
const notices = [...new Set(packages)].sort().map((relative) => {
  const folder = path.join(import.meta.dirname, relative);
  const read = (name) => readFileSync(path.join(folder, name), "utf8");
  const { name, version, license, repository } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  const source = repository?.url ?? repository ?? "";
  return [`${name} ${version} (${license}) ${source}`, ...texts.map(read)].join("\n\n");
});
writeFileSync(
  path.join(import.meta.dirname, "dist", "third-party-notices.txt"),
  notices.join(`\n${"-".repeat(80)}\n`),
);
