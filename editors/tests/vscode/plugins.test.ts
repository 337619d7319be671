import assert from "node:assert/strict";
import { windowTest } from "./windowTest";

const MARKETPLACE = ".claude-plugin/marketplace.json";
const files = {
  "sea/skills/tides/SKILL.md": "---\nname: tides\ndescription: Reads tables. Use when landing.\n---\n",
  "sea/.claude-plugin/plugin.json": JSON.stringify({ name: "sea", description: "Tides." }),
  [MARKETPLACE]: "",
};

windowTest(
  "a marketplace is written by completion",
  // Tab would accept a word that VS Code suggests from the file.
  { files, open: MARKETPLACE, settings: { "editor.wordBasedSuggestions": "off" } },
  async (code) => {
    await code.expectFindings(["invalid-manifest"]);
    await code.editor.click();
    await code.press("Control+Space");
    await code.acceptSuggestion("A marketplace");
    await code.type("harbour");
    await code.press("Tab");
    await code.type("Harbour office");
    await code.press("Tab");
    await code.press("Control+Space");
    await code.acceptSuggestion("sea");
    await code.press("End");
    await code.press("ArrowLeft");
    await code.press("ArrowLeft");
    await code.type(', "stri');
    await code.acceptSuggestion("strict");
    await code.acceptSuggestion("true");
    await code.expectSaved((workspace) => {
      assert.deepEqual(JSON.parse(workspace.read(MARKETPLACE)), {
        name: "harbour",
        owner: { name: "Harbour office" },
        plugins: [{ name: "sea", source: "./sea", description: "Tides.", strict: true }],
      });
    });
    await code.expectFindings([]);
  },
);
