/** Real installations, with the checkout's uv and Python, of a stand-in wheel. */

import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import os from "node:os";
import path from "node:path";

import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";

import type { Bundle } from "../../src/install/bundle";
import { Environments } from "../../src/install/environments";
import { explainFailure, NO_INSTALLER } from "../../src/install/failure";
import type { Shell } from "../../src/install/process";
import { variablesFor } from "../../src/server/variables";

vi.setConfig({ testTimeout: 180_000 });

const CHECKOUT = path.resolve(import.meta.dirname, "../../..");
const UV = path.join(CHECKOUT, ".tools/uv/bin/uv");
const PYTHON = fs.realpathSync(path.join(CHECKOUT, ".venv/bin/python"));
const PINNED_PACKAGE = `example==1.0 --hash=sha256:${"0".repeat(64)}`;

let scratch: string;
let log: string[];

beforeEach(() => {
  scratch = fs.mkdtempSync(path.join(os.tmpdir(), "cardinal-"));
  log = [];
  fs.mkdirSync(at("bin"));
  fs.symlinkSync(PYTHON, at("bin/python3"));
});
afterEach(() => fs.rmSync(scratch, { recursive: true, force: true }));

const at = (name: string) => path.join(scratch, name);
const environmentsOnDisk = () => fs.readdirSync(at("envs"));
const folderOf = (python: string) => path.dirname(path.dirname(python));
const outputOf = (python: string) => String(execFileSync(python, ["-I", "-m", "cardinal"])).trim();
const silent = () => undefined;

/** Stands in for the check of the native packages. Each call takes the next of `VERDICTS`. */
const VERIFY = `
import os, sys
def verify():
    with open(os.path.expanduser("~/verified"), "a+") as calls:
        print(sys.executable, file=calls)
        calls.seek(0)
        turn = len(calls.readlines()) - 1
    verdict = dict(enumerate(os.environ.get("VERDICTS", "").split(","))).get(turn)
    if verdict == "error":
        sys.exit("error: numpy does not load.")
    print(verdict and f"{verdict}: onnxruntime does not load.")
`;
const verified = () => fs.readFileSync(at("verified"), "utf8").trim().split("\n");

/** A second Python, which is a copy of the first that shares its library. */
function addPython(name: string): void {
  const folder = at(name);
  fs.mkdirSync(path.join(folder, "bin"), { recursive: true });
  fs.copyFileSync(PYTHON, path.join(folder, "bin/python3"));
  fs.symlinkSync(path.join(folderOf(PYTHON), "lib"), path.join(folder, "lib"));
  fs.symlinkSync(path.join(folder, "bin/python3"), at(`bin/${name}`));
}

/** A wheel of one package, which prints `version`. */
function wheelOf(name: string, version: string): string {
  const info = `${name}-${version}.dist-info`;
  const files = {
    [`${name}/__main__.py`]: `print(${version})`,
    [`${name}/engine/installation.py`]: VERIFY,
    [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`,
    [`${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
  };
  const record = `${info}/RECORD`;
  files[record] = [...Object.keys(files), record].map((file) => `${file},,\n`).join("");
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(at(file)), { recursive: true });
    fs.writeFileSync(at(file), text);
  }
  const wheel = at(`${name}-${version}-py3-none-any.whl`);
  execFileSync(PYTHON, ["-m", "zipfile", "-c", wheel, name, info], { cwd: scratch });
  return wheel;
}

function bundle(version: string, changes: Partial<Bundle> = {}, requirements = ""): Environments {
  const wheel = wheelOf("cardinal", version);
  const lock = at("requirements.txt");
  fs.writeFileSync(lock, requirements);
  return new Environments(at("envs"), { digest: `v${version}`, wheel, lock, uv: UV, ...changes });
}

/** A machine with one Python on its PATH and nothing else. */
function shell(variables: NodeJS.ProcessEnv = {}, signal = new AbortController().signal): Shell {
  const env = { PATH: at("bin"), HOME: scratch, UV_PYTHON_DOWNLOADS: "never", ...variables };
  return { cwd: scratch, env, signal, log: (line) => log.push(line) };
}

const brokenServer = () => serve((request) => request.socket.destroy());

/** The address of a local server. It refuses to open a tunnel, which an HTTPS proxy must do. */
async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  server.on("connect", (_request, socket) => socket.end("HTTP/1.1 403 Forbidden\r\n\r\n"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test("the first start installs, and later ones find the environment", async () => {
  const environments = bundle("1");
  expect(await environments.claim()).toBeUndefined();
  const python = await environments.install(shell(), silent);
  expect(outputOf(python)).toBe("1");
  expect(await environments.claim()).toBe(python);
});

test("without uv, Python's own venv and pip do the work", async () => {
  const python = await bundle("1", { uv: undefined }).install(shell(), silent);
  expect(outputOf(python)).toBe("1");
  expect(log.join("\n")).toContain("-m pip install");
});

test("with neither, the message says what to install", async () => {
  fs.rmSync(at("bin/python3"));
  const installing = bundle("1", { uv: undefined }).install(shell(), silent);
  expect(await installing.catch(explainFailure)).toBe(NO_INSTALLER);
});

test("the next Python is tried when the packages do not load", async () => {
  addPython("python");
  const python = await bundle("1").install(shell({ VERDICTS: "error" }), silent);
  expect(verified()).toEqual([expect.any(String), python]);
  expect(environmentsOnDisk()).toHaveLength(1);
});

test.each([
  ["warning", 1],
  ["warning,warning", 0],
  ["warning,error", 0],
  ["note", 0],
])("after the verdicts %s, environment %i is kept", async (verdicts, kept) => {
  addPython("python");
  const environments = bundle("1");
  const python = await environments.install(shell({ VERDICTS: verdicts }), silent);
  expect(python).toBe(verified()[kept]);
  expect(environmentsOnDisk()).toHaveLength(1);
  expect(await environments.claim()).toBe(python);
});

test("if no Python works, the message is the first one's, and each was tried once", async () => {
  fs.symlinkSync(PYTHON, at("bin/python"));
  const installing = bundle("1").install(shell({ VERDICTS: "error,error" }), silent);
  expect(await installing.catch(explainFailure)).toBe("error: numpy does not load.");
  expect(verified()).toHaveLength(1);
  expect(environmentsOnDisk()).toEqual([]);
});

test("without a Python, uv is asked for one of this machine's kind", async () => {
  fs.rmSync(at("bin/python3"));
  const asked: string[] = [];
  const mirror = await serve((request, response) => {
    asked.push(request.url ?? "");
    response.writeHead(404).end();
  });
  const variables = {
    UV_PYTHON_DOWNLOADS: "automatic",
    UV_PYTHON_INSTALL_MIRROR: `http://${mirror}`,
  };
  const installing = bundle("1").install(shell(variables), silent);
  expect(await installing.catch(explainFailure)).toMatch(/could not be downloaded/);
  expect(asked[0]).toMatch(
    process.arch === "x64" ? /cpython-3\.13.*x86_64/ : /cpython-3\.13.*aarch64/,
  );
});

test("two windows that install at once share one environment", async () => {
  const steps: string[] = [];
  const windows = [bundle("1"), bundle("1")];
  const pythons = await Promise.all(
    windows.map((window) => window.install(shell(), (step) => steps.push(step))),
  );
  expect(pythons[0]).toBe(pythons[1]);
  expect(environmentsOnDisk()).toHaveLength(1);
  expect(steps).toContain("Waiting for another window");
});

test("a cancelled installation leaves nothing, and the next one works", async () => {
  const environments = bundle("1");
  const controller = new AbortController();
  const installing = environments.install(shell({}, controller.signal), (step) => {
    if (step === "Downloading packages") {
      setImmediate(() => controller.abort());
    }
  });
  await expect(installing).rejects.toThrow(/abort/);
  expect(environmentsOnDisk()).toEqual([]);
  expect(outputOf(await environments.install(shell(), silent))).toBe("1");
});

test("the lock and the half-built environment of a killed window are cleared", async () => {
  fs.mkdirSync(at("envs/v1-half/bin"), { recursive: true });
  fs.mkdirSync(at("envs/v0-half.old/bin"), { recursive: true });
  fs.mkdirSync(at("envs.lock"));
  fs.utimesSync(at("envs.lock"), 0, 0);
  const environments = bundle("1");
  const python = await environments.install(shell(), silent);
  await environments.removeUnused();
  expect(environmentsOnDisk()).toEqual([path.basename(folderOf(python))]);
});

test("after an upgrade the old environment stays until its last window closes", async () => {
  const old = await bundle("1").install(shell(), silent);
  const window = spawn(process.execPath, ["-e", "process.stdin.resume()"]);
  onTestFinished(() => void window.kill());
  fs.writeFileSync(path.join(folderOf(old), `cardinal-user-${String(window.pid)}`), "");

  const upgraded = bundle("2");
  expect(await upgraded.claim()).toBeUndefined();
  const current = await upgraded.install(shell(), silent);
  await upgraded.removeUnused();
  expect([outputOf(old), outputOf(current)]).toEqual(["1", "2"]);

  window.kill();
  await once(window, "exit");
  await upgraded.removeUnused();
  expect(environmentsOnDisk()).toEqual([path.basename(folderOf(current))]);
});

test("an environment whose Python has gone, or that was discarded, is not used", async () => {
  const environments = bundle("1");
  const python = await environments.install(shell(), silent);
  fs.rmSync(python);
  fs.symlinkSync(at("uninstalled"), python);
  expect(await environments.claim()).toBeUndefined();

  await environments.install(shell(), silent);
  await environments.discard();
  expect(await environments.claim()).toBeUndefined();
});

test("an unreachable index is reported as a network fault, after one try", async () => {
  addPython("python");
  const variables = { UV_DEFAULT_INDEX: `http://${await brokenServer()}`, UV_HTTP_RETRIES: "0" };
  const installing = bundle("1", {}, PINNED_PACKAGE).install(shell(variables), silent);
  expect(await installing.catch(explainFailure)).toMatch(/could not be downloaded.*network/);
  expect(log.filter((line) => line.includes(" pip install "))).toHaveLength(1);
  expect(environmentsOnDisk()).toEqual([]);
});

test("packages come through the editor's proxy", async () => {
  const wheel = wheelOf("example", "1");
  const hash = createHash("sha256").update(fs.readFileSync(wheel)).digest("hex");
  const link = `<a href="/${path.basename(wheel)}#sha256=${hash}">example</a>`;
  const proxy = await serve((request, response) => {
    const wantsWheel = request.url?.endsWith(".whl");
    response.setHeader("Content-Type", wantsWheel ? "application/zip" : "text/html");
    response.end(wantsWheel ? fs.readFileSync(wheel) : link);
  });
  const variables = variablesFor({
    model: "",
    proxy: `http://${proxy}`,
    noProxy: [],
    systemCertificates: true,
    // The index drops every request that reaches it directly.
    extra: { UV_DEFAULT_INDEX: `http://${await brokenServer()}`, UV_HTTP_RETRIES: "0" },
  });
  const environments = bundle("1", {}, `example==1 --hash=sha256:${hash}`);
  const python = await environments.install(shell(variables), silent);
  expect(String(execFileSync(python, ["-I", "-m", "example"])).trim()).toBe("1");
});

test("a proxy that refuses is reported as such", async () => {
  const address = await brokenServer();
  const variables = {
    UV_DEFAULT_INDEX: `https://${address}`,
    HTTPS_PROXY: `http://${address}`,
    UV_HTTP_RETRIES: "0",
  };
  const installing = bundle("1", {}, PINNED_PACKAGE).install(shell(variables), silent);
  expect(await installing.catch(explainFailure)).toMatch(/proxy refused.*http\.proxy/);
});
