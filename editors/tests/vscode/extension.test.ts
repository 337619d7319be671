import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { eventually } from "../support/eventually";
import { serverProgram } from "../support/programs";
import * as tides from "../support/tides";
import { windowTest } from "./windowTest";
import type { Workbench } from "./workbench";

const faulty = { files: tides.WITH_UNKNOWN_FIELD, open: tides.SKILL };

windowTest("settings apply without a restart, and survive one", faulty, async (code) => {
  await code.expectFindings(["unknown-field"]);
  await code.changeSettings({ "skillLsp.rules": { "unknown-field": "off" } });
  await code.expectFindings([]);

  await code.changeSettings({ "skillLsp.rules": {}, "skillLsp.strict": true });
  // The icon is hidden behind a light bulb while its row is selected.
  const error = code.problems.filter({ hasText: "unknown-field" }).locator(".marker-icon.error");
  await error.waitFor({ state: "attached" });
  await code.showLog("[info] Starting");
  await expectStarts(code, 1);

  await code.runCommand("Skill LSP: Restart Server");
  await expectStarts(code, 2);
  await code.showProblems();
  await error.waitFor({ state: "attached" });
});

/** code-server opens a workspace without its folders if the file arrives together with the small ones that it reads first. */
const SLOW_FILE_BYTES = 2 ** 21;
const FIELD_OF_CLAUDE = tides.withFields("argument-hint: port");

windowTest(
  "each folder of a workspace has its own settings",
  {
    files: {
      "all.code-workspace": JSON.stringify({
        folders: ["plain", "strict", "claude"].map((path) => ({ path })),
      }).padEnd(SLOW_FILE_BYTES),
      ...Object.fromEntries(
        ["plain", "strict", "claude"].flatMap((folder) => [
          [`${folder}/${tides.SKILL}`, FIELD_OF_CLAUDE],
          [`${folder}/${tides.TABLES}`, tides.TABLES_TEXT],
        ]),
      ),
      "plain/.vscode/settings.json": '{ "skillLsp.rules": { "client-field": "warning" } }',
      "strict/.vscode/settings.json": '{ "skillLsp.strict": true }',
      "claude/.vscode/settings.json": '{ "skillLsp.targets": ["claude-code"] }',
    },
    workspaceFile: "all.code-workspace",
    settings: { "skillLsp.workspaceDiagnostics": false },
    open: `plain/${tides.SKILL}`,
  },
  async (code) => {
    const errors = code.problems.filter({ hasText: "skill-lsp" }).locator(".marker-icon.error");
    await code.expectFindings(["client-field"]);
    assert.equal(await errors.count(), 0);
    await code.closeAllEditors();

    await code.openFile(`strict/${tides.SKILL}`);
    await errors.waitFor({ state: "attached" });
    await code.closeAllEditors();

    await code.openFile(`claude/${tides.SKILL}`);
    await code.waitForServer();
    await code.expectFindings([]);
  },
);

windowTest(
  "a wrong skillLsp.path gives one message, and clearing it starts the server",
  { ...faulty, serverPath: "~/no-such-server" },
  async (code) => {
    await expectOneError(code, /no-such-server" was not found\. Correct the skillLsp\.path setting/);
    await code.waitForServerStatus("stopped");

    await code.changeSettings({ "skillLsp.path": "" });
    await code.expectFindings(["unknown-field"]);
    await code.waitForServerStatus("running");
  },
);

windowTest("a server that dies as it starts gives one message", faulty, async (code) => {
  await code.waitForServer();
  code.workspace.write("dying-server", '#!/bin/sh\n[ "$1" = --version ] && echo skill-lsp 0.0.0\n');
  chmodSync(code.workspace.path("dying-server"), 0o755);
  await code.changeSettings({ "skillLsp.path": code.workspace.path("dying-server") });
  await expectOneError(code, /See the log, then run "Skill LSP: Restart Server"/);
});

windowTest(
  "the server runs in Restricted Mode, and a repository cannot choose the program",
  {
    files: { ...faulty.files, ".vscode/settings.json": '{ "skillLsp.path": "~/no-such-server" }' },
    open: tides.SKILL,
    restrictedMode: true,
  },
  async (code) => {
    await code.waitForStatusBar("Restricted Mode");
    await code.expectFindings(["unknown-field"]);
  },
);

windowTest("New Skill creates a skill that is valid once it is described", faulty, async (code) => {
  await code.waitForServer();
  await code.runCommand("Skill LSP: New Skill...");
  const name = code.page.getByPlaceholder("release-notes");
  await name.fill("tides");
  await code.page.locator(".quick-input-message", { hasText: "already exists" }).waitFor();
  await name.fill("knot-guide");
  await code.page.locator(".quick-input-message", { hasText: "The name of the skill" }).waitFor();
  await code.press("Enter");
  await code.waitForStatusBar("selected");
  const check = (): Buffer =>
    execFileSync(serverProgram(), ["check", "--strict", "--deny-warnings", "skills/knot-guide"], {
      cwd: code.workspace.root,
    });
  assert.throws(check, { status: 1 });

  await code.type("Ties knots.");
  await code.expectSaved((workspace) => {
    assert.match(
      workspace.read("skills/knot-guide/SKILL.md"),
      /^---\nname: knot-guide\ndescription: Ties knots\.\n---\n/,
    );
  });
  check();
});

const OWN_ASSOCIATIONS = { "*.notes": "plaintext" };

windowTest(
  "treating SKILL.md as Markdown is offered once, silences VS Code's validator, and can be undone",
  { ...faulty, settings: { "files.associations": OWN_ASSOCIATIONS } },
  async (code) => {
    const builtInFindings = code.problems.filter({ hasNotText: "skill-lsp" });
    await code.expectFindings(["unknown-field"]);
    await builtInFindings.first().waitFor();
    await showNotifications(code);
    const accept = code.notifications.getByRole("button", { name: "Treat as Markdown" });
    await accept.waitFor();
    assert.deepEqual(code.settings("user")["files.associations"], OWN_ASSOCIATIONS);

    await accept.click();
    await code.waitForStatusBar("Markdown");
    await builtInFindings.first().waitFor({ state: "detached" });
    await code.expectFindings(["unknown-field"]);
    assert.deepEqual(code.settings("user")["files.associations"], {
      ...OWN_ASSOCIATIONS,
      "SKILL.md": "markdown",
    });

    await code.runCommand("Skill LSP: Stop Treating SKILL.md as Markdown");
    await builtInFindings.first().waitFor();
    assert.deepEqual(code.settings("user")["files.associations"], OWN_ASSOCIATIONS);

    await Promise.all([code.page.waitForEvent("load"), code.runCommand("Developer: Reload Window")]);
    await code.waitForServer();
    await showNotifications(code);
    assert.equal(await accept.count(), 0);
  },
);

/** Opens the list of all notifications, since their pop-ups fade. */
async function showNotifications(code: Workbench): Promise<void> {
  await code.runCommand("Notifications: Show Notifications");
  await code.page.locator(".notifications-center.visible").waitFor();
}

async function expectOneError(code: Workbench, message: RegExp): Promise<void> {
  await showNotifications(code);
  await code.notifications.filter({ hasText: message }).waitFor();
  const errors = code.notifications.filter({ has: code.page.locator(".codicon-error") });
  assert.equal(await errors.count(), 1);
  await code.runCommand("Notifications: Clear All Notifications");
}

/** Waits until the open log says that the server was started this many times. */
async function expectStarts(code: Workbench, count: number): Promise<void> {
  const starts = code.page.locator(".output-view .view-line", { hasText: /\]\sStarting\s/ });
  await eventually(async () => {
    assert.equal(await starts.count(), count);
  });
}
