import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import * as tides from "../support/tides";
import { windowTest } from "./windowTest";

const clean = { files: tides.PROJECT, open: tides.SKILL };

windowTest("a skill is renamed with its folder in the explorer", clean, async (code) => {
  await code.waitForServer();
  await code.renameInExplorer("tides", "currents");
  // VS Code asks before it lets an extension edit files along with a rename.
  await code.answerDialog("OK");
  await code.waitForFolder("currents");
  await code.expectSaved(tides.assertSkillRenamedToCurrents, 4);
});

const HEALTH = "skills/health/SKILL.md";
const HEALTH_TEXT = `---
name: health
description: Checks a service. Use when one is down.
---

Call the \`/health\` endpoint.
Poll the \`/health\` endpoint again.
`;
const SCRIPT = { "tools/deploy.sh": "set -e\ncp -r skills/health out\n" };

windowTest(
  "doubtful edits are ticked in the preview, and what is left is named",
  { files: { [HEALTH]: HEALTH_TEXT, ...SCRIPT }, open: HEALTH },
  async (code) => {
    await code.waitForServer();
    await code.pointAt(HEALTH, "health");
    await code.rename("wellness");
    await code.notifications.filter({ hasText: /Not edited.*`tools\/deploy\.sh`:2/ }).waitFor();
    const preview = code.page.locator(".bulk-edit-panel");
    const row = (text: string): Locator => preview.locator(".monaco-list-row", { hasText: text });
    await row("skills/health → skills/wellness").waitFor();
    await row("Poll the").getByRole("checkbox").check();
    await preview.getByRole("button", { name: "Apply" }).click();

    const renamed = HEALTH_TEXT.replace(/(?<=name: |Poll the `\/)health/g, "wellness");
    await code.expectDisk({ "skills/wellness/SKILL.md": renamed, ...SCRIPT });
  },
);

windowTest("a refused rename gives one message", clean, async (code) => {
  await code.waitForServer();
  await code.pointAt(tides.SKILL, "tides");
  await code.rename("harbour");
  await code.notifications.filter({ hasText: /is taken by the skill in `..\/harbour`\.$/ }).waitFor();
  assert.equal(await code.notifications.filter({ hasText: "No result" }).count(), 0);
});

windowTest("typing goes on through the rename of a skill", clean, async (code) => {
  await code.waitForServer();
  await code.pointAt(tides.SKILL, "tides");
  await code.rename("currents");
  await code.waitForFolder("currents");
  await code.expectFocusInEditor();
  await code.press("Control+End");
  await code.type("Twice.");
  await code.expectSaved((workspace) => {
    assert.match(workspace.read("skills/currents/SKILL.md"), /^---\nname: currents\n.*\nTwice\.$/s);
  });
});
