import { mkdirSync } from "node:fs";
import * as path from "node:path";
import { after, test } from "node:test";
import { REPOSITORY } from "../support/programs";
import { Launcher, type WindowOptions } from "./launcher";
import type { Workbench } from "./workbench";

const FAILURES = path.join(REPOSITORY, ".tools/failures");

const launcher = await Launcher.start();
after(() => launcher.stop());

/** A test in a window of its own, which leaves a screenshot when it fails. */
export function windowTest(
  name: string,
  options: WindowOptions,
  body: (code: Workbench) => Promise<void>,
): void {
  test(name, (t) =>
    launcher.withWindow(options, async (code) => {
      try {
        await body(code);
      } catch (error) {
        const screenshot = path.join(FAILURES, `${name.replace(/\W+/g, "-")}.png`);
        mkdirSync(FAILURES, { recursive: true });
        await code.page.screenshot({ path: screenshot });
        t.diagnostic(`The window at the failure: ${screenshot}`);
        throw error;
      }
    }),
  );
}
