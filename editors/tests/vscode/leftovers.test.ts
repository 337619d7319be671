import assert from "node:assert/strict";
import { eventually } from "../support/eventually";
import { windowTest } from "./windowTest";

const SKILL = "skills/health/SKILL.md";
const SKILL_TEXT = `---
name: health
description: Checks a service. Use when one is down.
---

Call the \`/health\` endpoint.
Poll the \`/health\` endpoint again.
`;
const files = { [SKILL]: SKILL_TEXT, "tools/deploy.sh": "set -e\ncp -r skills/health out\n" };

windowTest(
  "doubtful edits are confirmed, and what is left is named",
  { files, open: SKILL },
  async (code) => {
    const doubtful = code.page.locator(".quick-input-list .monaco-list-row", { hasText: "endpoint" });
    const message = code.notifications.filter({ hasText: "Not edited" });
    await code.waitForServer();
    await code.pointAt(SKILL, "health");
    await code.rename("wellness");
    await doubtful.filter({ hasText: "Poll" }).getByRole("checkbox").click();
    await code.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    await code.waitForFolder("wellness");
    await eventually(() => {
      assert.equal(
        code.workspace.read("skills/wellness/SKILL.md"),
        SKILL_TEXT.replace("name: health", "name: wellness").replace(
          "Poll the `/health",
          "Poll the `/wellness",
        ),
      );
    });
    await code.expectFocusInEditor();
    await message.filter({ hasText: "name: skills/wellness/SKILL.md:6, tools/deploy.sh:2." }).waitFor();
    await message.getByRole("button", { name: "Show All" }).click();
    await code.page.locator(".peekview-widget .monaco-list-row", { hasText: "deploy.sh" }).waitFor();
    await code.press("Escape");

    // In the explorer, VS Code asks in its own preview.
    code.workspace.write("tools/deploy.sh", "cp -r skills/wellness out\n");
    const explorer = code.page.locator(".explorer-folders-view");
    await explorer
      .getByRole("treeitem", { name: /wellness/ })
      .first()
      .click();
    await code.press("F2");
    await explorer.locator("input").fill("vigour");
    await code.press("Enter");
    await code.page.getByRole("dialog").getByRole("button", { name: "Show Preview" }).click();
    const preview = code.page.locator(".bulk-edit-panel");
    await preview
      .locator(".monaco-list-row", { hasText: "endpoint" })
      .locator("input:not(:checked)")
      .waitFor();
    await preview.getByRole("button", { name: "Apply" }).click();
    await message.filter({ hasText: "name: skills/vigour/SKILL.md:7, tools/deploy.sh:1." }).waitFor();
    await code.waitForLine("name: vigour");
  },
);
