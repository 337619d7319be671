// The skills that every editor is tested on, and what each edit must turn them into.
import assert from "node:assert/strict";
import type { Files, Workspace } from "./workspace";

export const SKILL = "skills/tides/SKILL.md";
export const TABLES = "skills/tides/references/tables.md";
export const CASES = "skills/tides/evals/cases.yaml";
const NEIGHBOUR = "skills/harbour/SKILL.md";

export const SKILL_TEXT = `---
name: tides
description: Reads tide tables. Use when planning a landing.
---

# Tides

Read [the guide](references/tables.md) first.
Times in \`references/tables.md\` are local.

## Spring tides

They follow the new moon. See [heights](references/tables.md#heights).

## Reporting

Give the next two high waters.
`;

export const TABLES_TEXT = "# Tables\n\nOne row for each day.\n\n## Heights\n\nHeights are in metres.\n";

export const CASES_TEXT = `skill: tides
cases:
  - id: next-high-water
    status: pinned
    prompt: When is the next high water?
    contains: metres
`;

const NEIGHBOUR_TEXT = `---
name: harbour
description: Books a berth. Use when a boat needs a place for the night.
---

Run /tides before choosing a berth. Fees are in \`references/tables.md\`.
`;

const AGENTS_TEXT = "Use /tides for anything about the sea.\n";

/** A repository with no finding. */
export const PROJECT: Files = {
  [SKILL]: SKILL_TEXT,
  [TABLES]: TABLES_TEXT,
  [CASES]: CASES_TEXT,
  [NEIGHBOUR]: NEIGHBOUR_TEXT,
  "skills/harbour/references/tables.md": "# Fees\n",
  "AGENTS.md": AGENTS_TEXT,
};

export function withFields(lines: string): string {
  return SKILL_TEXT.replace("\n---\n", `\n${lines}\n---\n`);
}

export const WITH_UNKNOWN_FIELD: Files = { ...PROJECT, [SKILL]: withFields("category: sailing") };
export const WITH_MISSING_FILE: Files = {
  ...PROJECT,
  [SKILL]: `${SKILL_TEXT}See [ports](references/ports.md).\n`,
};
export const WITH_WRONG_EVAL_NAME: Files = { ...PROJECT, [CASES]: CASES_TEXT.replace("tides", "waves") };

export function assertFieldMoved(workspace: Workspace): void {
  assert.match(workspace.read(SKILL), /category: "?sailing"?\n/);
  assert.equal(
    workspace.read(SKILL).replace('"sailing"', "sailing"),
    withFields("metadata:\n  category: sailing"),
  );
}

export function assertSkillRenamedToCurrents(workspace: Workspace): void {
  assert.equal(workspace.has("skills/tides"), false);
  assert.equal(
    workspace.read("skills/currents/SKILL.md"),
    SKILL_TEXT.replace("name: tides", "name: currents"),
  );
  assert.equal(workspace.read("skills/currents/references/tables.md"), TABLES_TEXT);
  assert.equal(workspace.read("skills/currents/evals/cases.yaml"), CASES_TEXT.replace("tides", "currents"));
  assert.equal(workspace.read(NEIGHBOUR), NEIGHBOUR_TEXT.replace("/tides", "/currents"));
  assert.equal(workspace.read("AGENTS.md"), AGENTS_TEXT.replace("/tides", "/currents"));
}

export function assertTablesRenamedToAlmanac(workspace: Workspace): void {
  assert.equal(workspace.has(TABLES), false);
  assert.equal(workspace.read("skills/tides/references/almanac.md"), TABLES_TEXT);
  assert.equal(workspace.read(SKILL), SKILL_TEXT.replaceAll("tables.md", "almanac.md"));
  assert.equal(
    workspace.read(NEIGHBOUR),
    NEIGHBOUR_TEXT,
    "another skill's file of the same name is left alone",
  );
}

export function assertSpringTidesExtracted(workspace: Workspace): void {
  const extracted = workspace.read("skills/tides/references/spring-tides.md");
  assert.match(extracted, /They follow the new moon\. See \[heights\]\((\.\/)?tables\.md#heights\)\./);

  const section = /(?<=## Spring tides\n).*(?=## Reporting)/s;
  const remaining = workspace.read(SKILL);
  assert.match(section.exec(remaining)?.[0] ?? "", /references\/spring-tides\.md/);
  assert.doesNotMatch(remaining, /new moon/);
  assert.equal(remaining.replace(section, ""), SKILL_TEXT.replace(section, ""));
}
