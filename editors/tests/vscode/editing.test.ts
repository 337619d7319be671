import assert from "node:assert/strict";
import * as tides from "../support/tides";
import { windowTest } from "./windowTest";

const clean = { files: tides.PROJECT, open: tides.SKILL };

windowTest("a typed fault is reported, and the light bulb moves it under metadata", clean, async (code) => {
  await code.waitForServer();
  await code.goTo(3, 1);
  await code.press("Control+Enter");
  await code.type("category: sailing");
  await code.expectFindings(["unknown-field"]);

  await code.waitForMarkdownServer();
  await code.goTo(4, 3);
  await code.openLightBulb();
  await code.chooseAction(/Move `?category`? under/);
  await code.expectFindings([]);
  await code.expectSaved(tides.assertFieldMoved);
});

windowTest("a field is completed unprompted, and explained on hover", clean, async (code) => {
  await code.waitForServer();
  await code.goTo(3, 1);
  await code.press("Control+Enter");
  await code.type("allowed");
  // VS Code's own list for this language does not have this field.
  await code.suggestions.filter({ hasText: "allowed-tools" }).first().click();
  await code.expectSaved((workspace) => {
    assert.match(workspace.read(tides.SKILL), /\nallowed-tools: ?\n---\n/);
  });

  await code.goTo(3, 3);
  await code.runCommand("Show or Focus Hover");
  await code.page.locator(".monaco-hover:visible", { hasText: /1,?024/ }).waitFor();
});

const WITH_SCRIPT = {
  ...tides.PROJECT,
  [tides.SKILL]: `${tides.SKILL_TEXT}See [the loop](scripts/run.py#L20).\n`,
  "skills/tides/scripts/run.py": "pass\n".repeat(30),
};

windowTest(
  "a heading is listed once, and a link leads to its line",
  { files: WITH_SCRIPT, open: tides.SKILL },
  async (code) => {
    await code.waitForServer();
    await code.press("Control+Shift+O");
    const headings = code.page.locator(".quick-input-list .label-name", { hasText: "Reporting" });
    await headings.first().waitFor();
    assert.equal(await headings.count(), 1);
    await code.press("Escape");

    await code.pointAt(tides.SKILL, "scripts/run.py");
    await code.press("F12");
    await code.activeTab.filter({ hasText: "run.py" }).waitFor();
    await code.waitForStatusBar("Ln 20,");
  },
);

windowTest("a link and a path in backticks lead to their file", clean, async (code) => {
  await code.waitForServer();
  // VS Code's Markdown support follows links too, but only our server follows a path in backticks.
  for (const reference of ["references/tables.md` are", "references/tables.md) first"]) {
    await code.pointAt(tides.SKILL, reference);
    await code.press("F12");
    await code.activeTab.filter({ hasText: "tables.md" }).waitFor();
    await code.waitForLine("Heights are in metres");
    await code.runCommand("Go Back");
    await code.activeTab.filter({ hasText: "SKILL.md" }).waitFor();
  }
});

windowTest(
  "Fix All applies the safe fixes, and says how to get the others",
  {
    files: { ...tides.PROJECT, [tides.SKILL]: tides.withFields("category: sailing").replace("---", "--- ") },
    open: tides.SKILL,
  },
  async (code) => {
    await code.expectFindings(["fence-whitespace", "unknown-field"]);
    await code.runCommand("Skill LSP: Fix All Safe Problems");
    await code.expectFindings(["unknown-field"]);
    await code.page.locator(".notification-list-item", { hasText: "Only the safe fixes" }).waitFor();
  },
);

windowTest("hints show what a skill costs, and the code lens says where it loads", clean, async (code) => {
  await code.waitForLine("47/1024");
  await code.waitForLine("tokens when the skill is used");

  await code.page.locator(".codelens-decoration a", { hasText: "Loads in 16 of 16 clients" }).click();
  await code.page.locator(".monaco-hover:visible", { hasText: "Loads in Claude Code" }).waitFor();
});

windowTest(
  "an eval file is checked",
  { files: tides.WITH_WRONG_EVAL_NAME, open: tides.CASES },
  async (code) => {
    await code.expectFindings(["eval-skill-name"]);
  },
);
