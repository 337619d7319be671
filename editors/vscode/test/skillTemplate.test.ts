import assert from "node:assert/strict";
import { test } from "node:test";
import { nameProblem, skillTemplate } from "../src/skillTemplate";

test("names that the specification allows are accepted", () => {
  for (const name of ["a", "pdf-2-text", "x".repeat(64)]) {
    assert.equal(nameProblem(name), undefined, name);
  }
});

test("other names, and paths, are refused", () => {
  for (const name of ["", "Pdf", "a b", "-a", "a-", "a--b", "../a", "a\\b", "x".repeat(65)]) {
    assert.notEqual(nameProblem(name), undefined, name);
  }
});

test("a name is quoted only where YAML would not read a string", () => {
  const nameLine = (name: string): string | undefined => skillTemplate(name).split("\n")[1];
  assert.equal(nameLine("notes"), "name: notes");
  for (const name of ["2048", "1e3", "2026-01-01", "null", "no"]) {
    assert.equal(nameLine(name), `name: "${name}"`);
  }
});
