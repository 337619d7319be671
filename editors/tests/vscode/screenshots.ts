// Takes the pictures for the docs. Usage, in editors/tests: npm run screenshots -- FOLDER
import * as path from "node:path";
import { Launcher } from "./launcher";
import type { Workbench } from "./workbench";

const SKILL = "skills/release-notes/SKILL.md";

const files = {
  [SKILL]: `---
name: release-notes
description: Drafts release notes. Use when: a version is about to ship.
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
  "editor.fontSize": 15,
  "editor.minimap.enabled": false,
};

async function takePictures(code: Workbench, folder: string): Promise<void> {
  const save = async (name: string): Promise<void> => {
    await code.page.screenshot({ path: path.join(folder, `${name}.png`) });
  };
  await code.waitForServer();
  await code.runCommand("View: Toggle Primary Side Bar Visibility");
  await code.showProblems();
  await code.problems.first().waitFor();
  await code.runCommand("Notifications: Clear All Notifications");
  await save("squiggles");

  await code.pointAt(SKILL, "category");
  await code.openLightBulb();
  await save("quick-fix");
  await code.press("Escape");

  for (const [name, text] of Object.entries({
    field: "description",
    clients: "---",
    file: "scripts/collect",
  })) {
    await code.pointAt(SKILL, text);
    await code.runCommand("Show or Focus Hover");
    await code.page.locator(".monaco-hover:visible .hover-row").first().waitFor();
    await save(`hover-${name}`);
    await code.press("Escape");
  }

  await code.goTo(5, 1);
  await code.press("Control+Enter");
  await code.press("Control+Space");
  await code.suggestions.first().waitFor();
  await code.press("Control+Space");
  await code.page.locator(".suggest-details").waitFor();
  await save("completion");
}

const folder = process.argv[2];
if (folder === undefined) {
  throw new Error("Usage: npm run screenshots -- FOLDER");
}
const launcher = await Launcher.start();
try {
  const viewport = { width: 1200, height: 680 };
  await launcher.withWindow({ files, open: SKILL, settings, viewport }, (code) => takePictures(code, folder));
} finally {
  await launcher.stop();
}
