import { setTimeout as sleep } from "node:timers/promises";

/** Only ends a hung test: it is far above what a busy machine needs. */
export const PATIENCE_MS = 60_000;

/** Repeats `check` until it stops throwing. Editors give no signal when they have caught up. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await sleep(200);
    }
  }
}
