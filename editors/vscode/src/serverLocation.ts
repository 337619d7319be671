import { execFile } from "node:child_process";
import * as path from "node:path";
import { promisify } from "node:util";

export interface Environment {
  platform: NodeJS.Platform;
  home: string;
  extensionFolder: string;
}

export interface ServerProgram {
  command: string;
  version: string;
}

const PROBE_TIMEOUT_MS = 30_000;

/** The first program that answers as skill-lsp. Otherwise throws, saying what the user can do. */
export async function locateServer(configuredPath: string, environment: Environment): Promise<ServerProgram> {
  const failures: string[] = [];
  for (const command of serverCandidates(configuredPath, environment)) {
    try {
      return { command, version: await probeVersion(command, environment.home) };
    } catch (error) {
      failures.push(`"${command}" ${describeFailure(error)}`);
    }
  }
  const advice =
    configuredPath === ""
      ? "Install the extension built for this platform, or put skill-lsp on PATH, or set skillLsp.path."
      : "Correct the skillLsp.path setting, or clear it to use the bundled server.";
  throw new Error(`${failures.join(", and ")}. ${advice}`);
}

/** The programs to try, best first. A configured path has no fallback, which would hide a typo in it. */
export function serverCandidates(configuredPath: string, environment: Environment): string[] {
  const isWindows = environment.platform === "win32";
  const paths = isWindows ? path.win32 : path.posix;
  if (configuredPath === "") {
    const program = isWindows ? "skill-lsp.exe" : "skill-lsp";
    return [paths.join(environment.extensionFolder, "server", program), program];
  }
  const startsAtHome = configuredPath.startsWith("~/") || configuredPath.startsWith(`~${paths.sep}`);
  return [startsAtHome ? paths.join(environment.home, configuredPath.slice(2)) : configuredPath];
}

async function probeVersion(command: string, cwd: string): Promise<string> {
  const run = promisify(execFile)(command, ["--version"], { cwd, timeout: PROBE_TIMEOUT_MS });
  // Some other program may wait for input.
  run.child.stdin?.end();
  const version = /^skill-lsp (\S+)/.exec((await run).stdout)?.[1];
  if (version === undefined) {
    throw new WrongProgram();
  }
  return version;
}

class WrongProgram extends Error {}

function describeFailure(error: unknown): string {
  if (error instanceof WrongProgram) {
    return "is not skill-lsp";
  }
  const { code, stderr, killed } = error as { code?: unknown; stderr?: string; killed?: boolean };
  if (code === "ENOENT") {
    return "was not found";
  }
  if (code === "EACCES") {
    return "is not executable";
  }
  if (killed === true) {
    return "did not answer";
  }
  const firstLine = stderr?.trim().split("\n")[0] ?? "";
  return `failed (${firstLine === "" ? `code ${String(code)}` : firstLine})`;
}
