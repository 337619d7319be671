// Takes the pictures for the docs. Usage, in editors/tests: npm run screenshots -- FOLDER
import * as path from "node:path";
import { Launcher } from "./launcher";
import type { Workbench } from "./workbench";

const SKILL = "skills/release-notes/SKILL.md";

const files = {
  [SKILL]: `---
name: release-notes
description: Drafts release notes. Use when a version is about to ship.
compatibility: Requires: git and jq
category: writing
licence: MIT
---

# Release notes

1. Run \`scripts/collect.sh\` to list the merged changes.
2. Group them as in [the style guide](references/style-guid.md).
3. Put breaking changes first.
`,
  "skills/release-notes/references/style-guide.md": "# Style guide\n\nWrite one line for each change.\n",
  "skills/release-notes/scripts/collect.sh": "git log --merges --oneline\n",
};

const settings = {
  "files.associations": { "SKILL.md": "markdown" },
  "workbench.colorTheme": "Dark Modern",
  "workbench.activityBar.location": "hidden",
  "breadcrumbs.enabled": false,
  "editor.fontSize": 15,
  "editor.minimap.enabled": false,
  "editor.occurrencesHighlight": "off",
  "editor.scrollBeyondLastLine": false,
};

const viewport = { width: 1200, height: 600 };
const EDITOR = { x: 0, y: 35, width: 900, height: 350 };
const EDITOR_AND_PROBLEMS = { x: 0, y: 35, width: viewport.width, height: 505 };

const HOVERS = [
  { name: "field", at: "description", shows: "1,024" },
  { name: "clients", at: "---", shows: "Does not load in" },
  { name: "file", at: "scripts/collect", shows: "git log" },
];

async function takePictures(code: Workbench, folder: string): Promise<void> {
  const save = async (name: string, clip = EDITOR): Promise<void> => {
    await code.page.locator(".statusbar-item", { hasText: "Activating" }).waitFor({ state: "hidden" });
    await code.page.screenshot({ path: path.join(folder, `${name}.png`), clip, animations: "disabled" });
  };
  await code.waitForServer();
  await code.page.locator(".monaco-workbench.vs-dark").waitFor();
  // The frontmatter's keys have a colour of their own once the grammar has loaded.
  await code.editor.getByText("name", { exact: true }).waitFor();
  await code.runCommand("View: Toggle Primary Side Bar Visibility");
  await code.runCommand("Notifications: Clear All Notifications");

  await code.pointAt(SKILL, "category");
  await code.openLightBulb();
  await save("quick-fix");
  await code.press("Escape");

  for (const { name, at, shows } of HOVERS) {
    await code.pointAt(SKILL, at);
    await code.runCommand("Show or Focus Hover");
    await code.page.locator(".monaco-hover:visible", { hasText: shows }).waitFor();
    await save(`hover-${name}`);
    await code.press("Escape");
  }

  await code.showProblems();
  // A selected finding shows a light bulb in place of its level.
  await code.runCommand("Problems: Focus on Problems View");
  const selected = code.page.locator(".markers-panel .monaco-list-row.selected");
  await selected.waitFor();
  await code.press("Escape");
  await selected.waitFor({ state: "detached" });
  await code.goTo(8, 1);
  await code.page.mouse.move(0, 0);
  await save("squiggles", EDITOR_AND_PROBLEMS);
  await code.runCommand("View: Toggle Panel Visibility");

  await code.goTo(6, 1);
  await code.press("Control+Enter");
  await code.type("al");
  await code.press("Control+Space");
  await code.suggestions.filter({ hasText: "allowed-tools" }).waitFor();
  await code.press("Control+Space");
  await code.page.locator(".suggest-details", { hasText: "Specification" }).waitFor();
  await save("completion");
}

const INSTALLED = {
  ".claude/settings.json": JSON.stringify({ skillOverrides: { deploy: "off" } }),
  ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`.claude/${name}`, text])),
  ...Object.fromEntries(
    [".claude/skills/deploy", ".claude/skills/review", ".agents/skills/triage"].map((skill) => [
      `${skill}/SKILL.md`,
      `---\nname: ${path.basename(skill)}\ndescription: Use when asked to ${path.basename(skill)} a change.\n---\n\nFollow the team's checklist.\n`,
    ]),
  ),
};

async function pictureSkillsView(code: Workbench, file: string): Promise<void> {
  await code.waitForServer();
  await code.showSkillsFor("Claude Code");
  for (const name of [/^triage/, /^release-notes/]) {
    await code.skills.filter({ hasText: name }).locator(".monaco-tl-twistie").click();
  }
  await code.runCommand("Notifications: Clear All Notifications");
  await code.page.mouse.move(348, 400);
  await code.page.mouse.down();
  await code.page.mouse.move(480, 400);
  await code.page.mouse.up();
  await code.pointAt(".claude/skills/deploy/SKILL.md", "---");
  await code.runCommand("Show or Focus Hover");
  await code.page.locator(".monaco-hover:visible", { hasText: "skillOverrides" }).waitFor();
  await code.page.screenshot({
    path: file,
    clip: { ...EDITOR_AND_PROBLEMS, height: 360 },
    animations: "disabled",
  });
}

const WITH_HOUSE_RULES = {
  "skill-lsp.toml": `schema = "skill.schema.json"\nrequired-sections = ["Steps", "Examples"]\n
[[patterns]]\nforbid = 'TODO'\nmessage = "Finish the step before you merge"\n`,
  "skill.schema.json": JSON.stringify({
    required: ["stage"],
    properties: {
      stage: { enum: ["draft", "beta", "stable"], description: "How far the skill can be trusted." },
    },
  }),
  [SKILL]: `---
name: release-notes
description: Drafts release notes. Use when a version is about to ship.
stage: ready
---

## Steps

1. List the merged changes.
2. TODO
`,
};

async function pictureHouseRules(code: Workbench, file: string): Promise<void> {
  await code.expectFindings(["forbidden-text", "missing-section", "schema-violation"]);
  await code.runCommand("View: Toggle Primary Side Bar Visibility");
  await code.runCommand("Notifications: Clear All Notifications");
  await code.goTo(4, 8);
  await code.press("Control+Space");
  await code.suggestion("stable").waitFor();
  await code.page.mouse.move(0, 0);
  await code.page.screenshot({ path: file, clip: EDITOR_AND_PROBLEMS, animations: "disabled" });
}

const folder = process.argv[2];
if (folder === undefined) {
  throw new Error("Usage: npm run screenshots -- FOLDER");
}
const launcher = await Launcher.start();
try {
  await launcher.withWindow({ files, open: SKILL, settings, viewport }, (code) => takePictures(code, folder));
  await launcher.withWindow({ files: WITH_HOUSE_RULES, open: SKILL, settings, viewport }, (code) =>
    pictureHouseRules(code, path.join(folder, "house-rules.png")),
  );
  for (const theme of ["Dark", "Light"]) {
    const look = {
      ...settings,
      "workbench.colorTheme": `${theme} Modern`,
      "workbench.activityBar.location": "default",
    };
    await launcher.withWindow(
      { files: INSTALLED, open: ".claude/skills/deploy/SKILL.md", settings: look, viewport },
      (code) => pictureSkillsView(code, path.join(folder, `skills-${theme.toLowerCase()}.png`)),
    );
  }
} finally {
  await launcher.stop();
}
