import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/** Where and how the installer's commands run. */
export interface Shell {
  /** Never the workspace, whose uv.toml or modules would otherwise take part. */
  cwd: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  log: (line: string) => void;
}

export class CommandError extends Error {
  constructor(
    message: string,
    readonly output: string,
  ) {
    super(message);
  }
}

/** Run a program to its end and return what it printed. Aborting kills it and waits for that. */
export async function run(shell: Shell, program: string, args: string[]): Promise<string> {
  const { cwd, env, signal, log } = shell;
  signal.throwIfAborted();
  log(`$ ${[program, ...args].join(" ")}`);
  const child = spawn(program, args, {
    cwd,
    env,
    signal,
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });
  const lines: string[] = [];
  const record = (line: string) => {
    lines.push(line);
    log(line);
  };
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on("line", record);
  }
  child.on("error", (error) => record(error.message));
  const status = await new Promise((resolve) => child.on("close", resolve));
  signal.throwIfAborted();
  if (status !== 0) {
    throw new CommandError(`${program} failed`, lines.join("\n"));
  }
  return lines.join("\n");
}

/** What a program prints, or nothing if it is missing or fails. */
export async function probe(
  shell: Shell,
  program: string,
  args: string[],
): Promise<string | undefined> {
  try {
    return await run(shell, program, args);
  } catch {
    shell.signal.throwIfAborted();
    return undefined;
  }
}
