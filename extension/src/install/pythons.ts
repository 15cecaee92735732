/** Find the Pythons on this machine that the locked packages have wheels for. */

import { probe, type Shell } from "./process";

export interface Python {
  executable: string;
  /** Debian splits ensurepip off into python3-venv; without it a new environment has no pip. */
  hasPip: boolean;
}

/** What `DESCRIBE` prints. */
export interface Traits extends Python {
  implementation: string;
  version: [major: number, minor: number, micro: number, level: string];
  machine: string;
  bits: number;
  isFreeThreaded: boolean;
}

type Host = Pick<NodeJS.Process, "platform" | "arch">;

// onnxruntime sets the upper bound, and has no build for Python 3.14 on Intel Macs.
const OLDEST_MINOR = 11;
const newestMinor = ({ platform, arch }: Host) =>
  platform === "darwin" && arch === "x64" ? 13 : 14;
export const PYTHON_VERSIONS = `3.${OLDEST_MINOR} to 3.${newestMinor(process)}`;
/** The newest that every platform has wheels for. */
const DOWNLOADED_VERSION = "3.13";

const ARCH_OF_MACHINE: Record<string, NodeJS.Architecture | undefined> = {
  x86_64: "x64",
  "win-amd64": "x64",
  aarch64: "arm64",
  arm64: "arm64",
};

// A Python that was compiled at home often lacks sqlite3 or ssl, and then fails here. On Windows,
// `platform.machine` names the processor, even in a Python that is emulated on it.
const DESCRIBE = [
  "import importlib.util, json, os, platform, sqlite3, ssl, struct, sys, sysconfig",
  "print(json.dumps(dict(executable=os.path.realpath(sys._base_executable), " +
    "hasPip=bool(importlib.util.find_spec('ensurepip')), " +
    "implementation=sys.implementation.name, version=sys.version_info[:4], " +
    "machine=sysconfig.get_platform() if os.name == 'nt' else platform.machine(), " +
    "bits=8 * struct.calcsize('P'), " +
    "isFreeThreaded=bool(sysconfig.get_config_var('Py_GIL_DISABLED')))))",
].join("; ");

/** Each suitable Python once, newest first. A Python is run only when its turn comes. */
export async function* findPythons(shell: Shell, uv: string | undefined): AsyncGenerator<Python> {
  const seen = new Set<string>();
  const commands = (uv ? await listedByUv(shell, uv) : undefined) ?? usualCommands();
  for (const [program, ...flags] of commands) {
    const printed = await probe(shell, program, [...flags, "-I", "-c", DESCRIBE]);
    const traits = jsonIn(printed) as Traits | undefined;
    if (!traits || seen.has(traits.executable)) {
      continue;
    }
    seen.add(traits.executable);
    const objection = objectionTo(traits, process);
    if (objection) {
      shell.log(`Passing over ${traits.executable}: ${objection}.`);
    } else {
      yield traits;
    }
  }
}

/** Why the packages would not install or run well in this Python, if they would not. */
export function objectionTo(python: Traits, host: Host): string | undefined {
  const [major, minor, , level] = python.version;
  const arch = python.bits === 64 ? ARCH_OF_MACHINE[python.machine] : undefined;
  if (python.implementation !== "cpython" || python.isFreeThreaded || level !== "final") {
    return "it is not a standard release of CPython";
  }
  if (!arch || !architecturesFor(host).includes(arch)) {
    return `it is built for ${python.machine} with ${python.bits} bits`;
  }
  const isInRange =
    minor >= OLDEST_MINOR && minor <= newestMinor({ platform: host.platform, arch });
  return major === 3 && isInRange ? undefined : `it is version ${major}.${minor}`;
}

/** uv's name for the Python to download where the machine has none that works. */
export function downloadFor(host: Host): string {
  const system = { darwin: "macos", win32: "windows" }[host.platform as string] ?? host.platform;
  const [arch] = architecturesFor(host);
  const machine = { x64: "x86_64", arm64: "aarch64" }[arch] ?? arch;
  return `cpython-${DOWNLOADED_VERSION}-${system}-${machine}`;
}

function architecturesFor({ platform, arch }: Host): [string, ...string[]] {
  if (platform === "win32") {
    return ["x64"]; // Chroma has no wheel for Windows on Arm.
  }
  // An editor for Intel may itself be emulated. If so, a Python for Arm runs, and is the faster.
  return platform === "darwin" && arch === "x64" ? ["x64", "arm64"] : [arch];
}

type Command = [program: string, ...flags: string[]];

/** uv also knows its own Pythons and those in Windows's registry. An old one cannot list them. */
async function listedByUv(shell: Shell, uv: string): Promise<Command[] | undefined> {
  const args = ["python", "list", "--only-installed", "--output-format", "json"];
  const listed = jsonIn(await probe(shell, uv, args)) as { path: string }[] | undefined;
  return listed?.map(({ path }) => [path]);
}

function usualCommands(): Command[] {
  const commands: Command[] = [];
  for (let minor = newestMinor(process); minor >= OLDEST_MINOR; minor--) {
    commands.push(process.platform === "win32" ? ["py", `-3.${minor}`] : [`python3.${minor}`]);
  }
  return [...commands, ["python3"], ["python"]];
}

/** Warnings may come before or after the line that holds it. */
function jsonIn(printed: string | undefined): unknown {
  try {
    return JSON.parse(/^(\[\]|\[?\{".*)$/m.exec(printed ?? "")?.[0] ?? "");
  } catch {
    return undefined;
  }
}
