import { accessSync, constants, mkdirSync, symlinkSync } from "node:fs";
import * as path from "node:path";

export const REPOSITORY = path.resolve(import.meta.dirname, "../../..");

/** The server under test: SKILL_LSP_SERVER, or else the debug build. */
export function serverProgram(): string {
  const server = path.resolve(
    process.env.SKILL_LSP_SERVER ?? path.join(REPOSITORY, "target/debug/skill-lsp"),
  );
  if (!isExecutable(server)) {
    throw new Error(`There is no server at ${server}. Run "cargo build", or set SKILL_LSP_SERVER.`);
  }
  return server;
}

/** The first of these programs under .tools/ or on PATH. */
export function findProgram(...names: string[]): string {
  const folders = [path.join(REPOSITORY, ".tools/bin"), ...(process.env.PATH ?? "").split(path.delimiter)];
  const found = names
    .flatMap((name) => folders.map((folder) => path.resolve(folder, name)))
    .find(isExecutable);
  if (found === undefined) {
    throw new Error(`${names.join(" or ")} is not installed. See CONTRIBUTING.md.`);
  }
  return found;
}

/** An environment that keeps an editor's files in `home`, and has the server on PATH as the docs assume. */
export function editorEnvironment(home: string): NodeJS.ProcessEnv {
  const bin = path.join(home, "bin");
  mkdirSync(bin, { recursive: true });
  symlinkSync(serverProgram(), path.join(bin, "skill-lsp"));
  return { ...isolatedEnvironment(home), PATH: `${bin}${path.delimiter}${process.env.PATH ?? ""}` };
}

export function isolatedEnvironment(home: string): NodeJS.ProcessEnv {
  // From a terminal inside VS Code, these would send commands to that window.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("VSCODE_"));
  return {
    ...Object.fromEntries(inherited),
    HOME: home,
    XDG_CONFIG_HOME: path.join(home, "config"),
    XDG_DATA_HOME: path.join(home, "data"),
    XDG_STATE_HOME: path.join(home, "state"),
    XDG_CACHE_HOME: path.join(home, "cache"),
  };
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
