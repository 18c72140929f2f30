import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";

/** Long enough for a busy machine. It is only ever spent on a failure. */
export const PATIENCE_MS = 100_000;

/** Repeats a check until it stops throwing. */
export async function eventually<T>(check: () => T | Promise<T>, patience = PATIENCE_MS): Promise<T> {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(100);
    }
  }
}

export async function untilShown(read: () => string | Promise<string>, expected: string | RegExp): Promise<void> {
  await eventually(async () => {
    const text = await read();
    const isShown = typeof expected === "string" ? text.includes(expected) : expected.test(text);
    assert(isShown, `expected ${String(expected)} in:\n${text}`);
  });
}
