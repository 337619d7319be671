import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import type { TestContext } from "node:test";

export type Files = Record<string, string>;

/** A temporary repository, and beside it a home folder for the editor. */
export class Workspace {
  private readonly folder = realpathSync(mkdtempSync(path.join(tmpdir(), "skill-lsp-")));
  readonly root = path.join(this.folder, "project");
  readonly home = path.join(this.folder, "home");

  constructor(files: Files) {
    mkdirSync(this.home);
    execFileSync("git", ["init", "--quiet", this.root], { stdio: "ignore" });
    for (const [name, text] of Object.entries(files)) {
      this.write(name, text);
    }
  }

  /** One that is removed when the test ends. */
  static forTest(t: TestContext, files: Files): Workspace {
    const workspace = new Workspace(files);
    t.after(() => {
      workspace.remove();
    });
    return workspace;
  }

  path(name: string): string {
    return path.resolve(this.root, name);
  }

  has(name: string): boolean {
    return existsSync(this.path(name));
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8");
  }

  /** The text of every file outside `.git`, by its path. */
  files(): Files {
    const entries = readdirSync(this.root, { recursive: true, withFileTypes: true });
    const names = entries
      .filter((entry) => entry.isFile())
      .map((entry) => path.relative(this.root, path.join(entry.parentPath, entry.name)))
      .filter((name) => !name.startsWith(".git/"));
    return Object.fromEntries(names.map((name) => [name, this.read(name)]));
  }

  write(name: string, text: string): void {
    mkdirSync(path.dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text);
  }

  remove(): void {
    // An editor that is shutting down may still be writing its state.
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }
}
