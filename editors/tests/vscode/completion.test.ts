import assert from "node:assert/strict";
import * as tides from "../support/tides";
import { windowTest } from "./windowTest";
import type { Workbench } from "./workbench";

const files = {
  ...tides.PROJECT,
  "skills/api-designer/SKILL.md": "---\nname: api-designer\ndescription: Use when designing an API.\n---\n",
  "skills/tides/references/style.md": "# Style\n",
  "skills/tides/references/style-guide.md": "# Style guide\n",
};
const AS_MARKDOWN = { "files.associations": { "SKILL.md": "markdown" } };

/** The author's pause before Enter. No event tells that a list has *not* opened. */
const PAUSE_MS = 600;

const PROSE = [
  "Call GET /api",
  "See references/style.md",
  "See references/style",
  "Run /harbour",
  "Use $ARGUMENTS",
  "```sh",
  "cat references/style.md",
  "cat references/table.md",
  "mkdir references/sty",
  "ls references/",
  "```",
];

for (const [mode, settings] of Object.entries({ Skill: {}, Markdown: AS_MARKDOWN })) {
  windowTest(
    `in ${mode} mode, Enter ends a line of prose, and Ctrl+Space offers skills and paths`,
    { files, open: tides.SKILL, settings },
    async (code) => {
      await code.waitForServer();
      await code.waitForStatusBar(mode);
      await code.waitForMarkdownServer();
      await code.goTo(tides.SKILL_TEXT.split("\n").length, 1);
      await code.type("Ask /api");
      await code.press("Control+Space");
      await code.acceptSuggestion("api-designer");
      await code.type(" about references/ta");
      await code.press("Control+Space");
      await code.acceptSuggestion("tables.md");
      await code.type(" and [this](references/");
      await code.suggestion("tables.md").waitFor();
      await code.type("style-g");
      await code.acceptSuggestion("style-guide.md");

      // The prose comes second: while its own extensions start, VS Code reopens lists as if asked to.
      await code.press("Control+End");
      await code.press("Enter");
      for (const line of PROSE) {
        await code.type(line);
        await code.page.waitForTimeout(PAUSE_MS);
        await code.press("Enter");
      }

      const first = "Ask /api-designer about references/tables.md and [this](references/style-guide.md)";
      await expectSkill(code, tides.SKILL_TEXT + [first, ...PROSE, ""].join("\n"));
    },
  );
}

windowTest(
  "the six fields are completed as you type, and Enter after a whole value ends the line",
  { files: { ...files, [tides.SKILL]: "---\n\n---\n" }, open: tides.SKILL },
  async (code) => {
    const completeKey = async (key: string): Promise<void> => {
      await code.type(key.slice(0, 3));
      await code.acceptSuggestion(key);
    };
    const typeWholeValue = async (value: string): Promise<void> => {
      await code.type(value.slice(0, -1));
      await code.suggestion(value).waitFor();
      await code.type(value.slice(-1));
      await code.suggestions.first().waitFor({ state: "hidden" });
      await code.press("Enter");
    };
    await code.waitForServer();
    await code.goTo(2, 1);
    await completeKey("name");
    await typeWholeValue("tides");
    await completeKey("description");
    await code.type("Reads tide tables.\n");
    await completeKey("license");
    await typeWholeValue("Apache-2.0");
    await completeKey("compatibility");
    await code.type("Needs a boat\n");
    await completeKey("allowed-tools");
    await typeWholeValue("Bash");
    await completeKey("metadata");
    await code.type("author: Ada");

    await expectSkill(
      code,
      "---\nname: tides\ndescription: Reads tide tables.\nlicense: Apache-2.0\ncompatibility: Needs a boat\n" +
        "allowed-tools: Bash\nmetadata:\n  author: Ada\n---\n",
    );
  },
);

const EVALS = "skills/tides/evals/evals.json";
const evals = (entries: string): string => `{ "skill_name": "tides", "evals": [{\n${entries}\n}] }\n`;

windowTest(
  "in evals.json a quote offers the keys, and a key is completed whole",
  { files: { ...files, [EVALS]: evals('"prompt": "When?",\n') }, open: EVALS },
  async (code) => {
    await code.waitForServerStatus("running");
    await code.goTo(3, 1);
    await code.type('"');
    await code.suggestion("expected_output").waitFor();
    await code.type("exp");
    await code.acceptSuggestion("expected_output");
    await code.page.keyboard.insertText('"At noon"');

    await code.goTo(2, 6);
    await code.press("Control+Space");
    await code.acceptSuggestion("prompt");
    await code.expectSaved((workspace) => {
      assert.equal(workspace.read(EVALS), evals('"prompt": "When?",\n"expected_output": "At noon"'));
    });
  },
);

async function expectSkill(code: Workbench, text: string): Promise<void> {
  await code.expectSaved((workspace) => {
    assert.equal(workspace.read(tides.SKILL), text);
  });
}
