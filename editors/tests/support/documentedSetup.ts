import { readFileSync } from "node:fs";
import * as path from "node:path";
import { REPOSITORY } from "./programs";

/** The first code block under a heading of docs/editors.md, so that the tests run what users copy. */
export function documentedSetup(heading: string): string {
  const page = readFileSync(path.join(REPOSITORY, "docs/editors.md"), "utf8");
  const section = page.split(/^## /m).find((text) => text.startsWith(`${heading}\n`));
  const code = /^```\w+\n(.*?)^```$/ms.exec(section ?? "")?.[1];
  if (code === undefined) {
    throw new Error(`docs/editors.md has no code block under "${heading}"`);
  }
  return code;
}
