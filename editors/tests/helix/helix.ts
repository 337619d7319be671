import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as path from "node:path";
import { documentedSetup } from "../support/documentedSetup";
import { eventually } from "../support/eventually";
import { editorEnvironment, findProgram } from "../support/programs";
import type { Workspace } from "../support/workspace";

/** Helix with the documented set-up, in a tmux server of its own. */
export class Helix {
  private readonly environment: NodeJS.ProcessEnv;

  constructor(
    private readonly workspace: Workspace,
    file: string,
  ) {
    this.environment = editorEnvironment(workspace.home);
    workspace.write(path.join(workspace.home, "config/helix/languages.toml"), documentedSetup("Helix"));
    this.tmux("new-session", "-d", "-x", "200", "-y", "40", "-c", workspace.root, findProgram("hx"), file);
  }

  /** Keys by their tmux names, such as `Enter` and `C-u`. */
  press(...keys: string[]): void {
    this.tmux("send-keys", ...keys);
  }

  type(text: string): void {
    this.tmux("send-keys", "-l", text);
  }

  async waitForScreen(pattern: RegExp): Promise<void> {
    await eventually(() => {
      assert.match(this.tmux("capture-pane", "-p"), pattern);
    });
  }

  close(): void {
    this.tmux("kill-server");
  }

  private tmux(...args: string[]): string {
    const socket = path.join(this.workspace.home, "tmux");
    return execFileSync(findProgram("tmux"), ["-u", "-S", socket, "-f", "/dev/null", ...args], {
      env: this.environment,
      encoding: "utf8",
    });
  }
}
