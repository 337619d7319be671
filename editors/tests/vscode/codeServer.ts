import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import * as path from "node:path";
import { eventually } from "../support/eventually";
import { findProgram, isolatedEnvironment, REPOSITORY, serverProgram } from "../support/programs";

/** Packs the extension around the server under test, and installs it under `home`. Returns the extensions folder. */
export function installExtension(home: string): string {
  const vsix = path.join(home, "skill-lsp.vsix");
  const extensions = path.join(home, "extensions");
  execFileSync(path.join(REPOSITORY, "scripts/package-extension"), [serverProgram(), vsix]);
  execFileSync(findProgram("code-server"), ["--extensions-dir", extensions, "--install-extension", vsix], {
    env: offlineEnvironment(home),
  });
  return extensions;
}

export interface SettingsFiles {
  user: string;
  /** The window is a remote one, which takes `skillLsp.path` from here only. */
  machine: string;
}

/** VS Code's server half, on a free loopback port. It hands out shells, hence the password. */
export class CodeServer {
  readonly password = randomUUID();
  readonly settingsFiles: SettingsFiles;
  private readonly process: ChildProcess;
  private output = "";
  private readonly killOnExit = (): void => {
    this.kill();
  };

  constructor(home: string, extensions: string) {
    const userData = path.join(home, "user-data");
    this.settingsFiles = {
      user: path.join(userData, "User/settings.json"),
      machine: path.join(userData, "Machine/settings.json"),
    };
    const args = [
      ...["--user-data-dir", userData, "--extensions-dir", extensions],
      ...["--bind-addr", "127.0.0.1:0", "--auth", "password"],
      ...["--disable-telemetry", "--disable-update-check", "--disable-proxy"],
    ];
    // Detached, so that its children share a process group that can be ended as one.
    this.process = spawn(findProgram("code-server"), args, {
      env: {
        ...offlineEnvironment(home),
        // Given a plain password, code-server runs Argon2 on every request, which keeps a core busy.
        HASHED_PASSWORD: createHash("sha256").update(this.password).digest("hex"),
        PASSWORD: undefined,
        PORT: undefined,
      },
      stdio: ["ignore", "pipe", "pipe"],
      detached: true,
    });
    for (const stream of [this.process.stdout, this.process.stderr]) {
      stream?.on("data", (chunk: Buffer) => (this.output += chunk.toString()));
    }
    process.once("exit", this.killOnExit);
  }

  address(): Promise<string> {
    return eventually(() => {
      const address = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(this.output)?.[1];
      if (address === undefined) {
        throw new Error(`code-server has not started:\n${this.output}`);
      }
      return address;
    });
  }

  async stop(): Promise<void> {
    process.off("exit", this.killOnExit);
    if (this.kill()) {
      await once(this.process, "exit");
    }
  }

  private kill(): boolean {
    const { pid, exitCode, signalCode } = this.process;
    return pid !== undefined && exitCode === null && signalCode === null && process.kill(-pid, "SIGKILL");
  }
}

// A detached process misses Ctrl+C, and the "exit" handlers only run after an explicit exit.
process.once("SIGINT", () => process.exit(130));
process.once("SIGTERM", () => process.exit(143));

function offlineEnvironment(home: string): NodeJS.ProcessEnv {
  return { ...isolatedEnvironment(home), EXTENSIONS_GALLERY: "{}" };
}
