import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { test, type TestContext } from "node:test";
import { documentedSetup } from "../support/documentedSetup";
import { PATIENCE_MS } from "../support/eventually";
import { editorEnvironment, findProgram } from "../support/programs";
import * as tides from "../support/tides";
import { type Files, Workspace } from "../support/workspace";

test("a fault is marked when the file opens", (t) => {
  const findings = runEmacs(t, tides.WITH_UNKNOWN_FIELD, "(user-print-findings 1)");
  assert.match(findings, /^category: skill-lsp \[unknown-field\]/);
});

test("a typed fault is marked, after text that is not ASCII", (t) => {
  const findings = runEmacs(
    t,
    tides.PROJECT,
    `(goto-char (point-max))
     (insert "🌊 Voilà [ports](references/ports.md).\n")
     (user-print-findings 1)`,
  );
  assert.match(findings, /^references\/ports\.md: skill-lsp \[broken-reference\]/);
});

/** Opens the skill with the documented set-up, runs `steps`, and returns what they print. */
function runEmacs(t: TestContext, files: Files, steps: string): string {
  const workspace = Workspace.forTest(t, files);
  const script = path.join(workspace.home, "test.el");
  writeFileSync(script, `${documentedSetup("Emacs")}\n(user-open "${tides.SKILL}")\n${steps}`);
  const libraries = [markdownMode(), path.join(import.meta.dirname, "user.el"), script];
  return execFileSync(
    findProgram("emacs"),
    ["--quick", "--batch", ...libraries.flatMap((file) => ["--load", file])],
    {
      cwd: workspace.root,
      env: { ...editorEnvironment(workspace.home), PATIENCE_SECONDS: String(PATIENCE_MS / 1000) },
      encoding: "utf8",
      stdio: "pipe",
      timeout: 2 * PATIENCE_MS,
    },
  );
}

function markdownMode(): string {
  if (process.env.MARKDOWN_MODE) {
    return path.resolve(process.env.MARKDOWN_MODE, "markdown-mode.el");
  }
  const debian = "/usr/share/emacs/site-lisp/elpa-src";
  const folder = readdirSync(debian).find((name) => name.startsWith("markdown-mode-"));
  assert.ok(folder, "markdown-mode is not installed. See CONTRIBUTING.md.");
  return path.join(debian, folder, "markdown-mode.el");
}
