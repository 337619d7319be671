import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { windowTest } from "./windowTest";

const skill = (name: string, rest = ""): string =>
  `---\nname: ${name}\ndescription: Knows ${name}. Use when asked about it.\n---\n${rest}`;

const files = {
  "README.md": "# Harbour\n",
  ".claude/settings.json": JSON.stringify({ skillOverrides: { fees: "off" } }),
  ".claude/skills/tides/SKILL.md": skill("tides"),
  ".claude/skills/fees/SKILL.md": skill("fees"),
  ".claude/skills/berths/SKILL.md": skill("berths", "\nSee [the plan](references/plan.md).\n"),
  ".agents/skills/waves/SKILL.md": skill("Waves"),
};

windowTest(
  "the Skills view shows findings and states, and leads to them",
  { files, open: "README.md" },
  async (code) => {
    const row = (text: string | RegExp): Locator => code.skills.filter({ hasText: text });
    await code.page.locator(".activitybar .badge", { hasText: "2" }).waitFor();
    // No skill is open, and Problems has their findings all the same.
    await code.expectFindings(["broken-reference", "invalid-name"]);
    await code.showSkillsFor("Claude Code");
    await row(/22% of the space.*2 skills offered/).waitFor();
    await row(/^Waves.*not where the client looks · 1 error · ~\d+ tokens/).waitFor();
    await row(/^tides.*offered/).waitFor();

    await row(/^fees.*turned off/).click();
    await code.waitForLine("name: fees");
    await code.page.locator(".codelens-decoration", { hasText: /turned\soff\sin\sClaude\sCode/ }).waitFor();

    await row(/^berths/)
      .locator(".monaco-tl-twistie")
      .click();
    await row("broken-reference").click();
    await code.waitForStatusBar("Ln 6");

    await row("show all").click();
    await code.expectFindings(["broken-reference", "invalid-name"]);
    assert.equal(code.workspace.has(".vscode"), false);

    code.workspace.write(".agents/skills/waves/SKILL.md", skill("waves"));
    await row(/^1 warning/).waitFor();
  },
);
