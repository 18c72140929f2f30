import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { TestContext } from "node:test";
import { promisify } from "node:util";

import { PATIENCE_MS } from "./wait.js";

const CHECKOUT = path.resolve(import.meta.dirname, "../..");

/** A path that `tests/editors/run` provides. */
export function provided(variable: string): string {
  const value = process.env[variable];
  assert(value, `${variable} is not set: use tests/editors/run`);
  return value;
}

/** The first code block under a heading of the manual, so that what users are told to paste is what is tested. */
export function fromManual(heading: string): string {
  const section = fs.readFileSync(path.join(CHECKOUT, "docs/editors.md"), "utf8").split(`# ${heading}\n`)[1];
  const block = section && /```\w+\n(.*?)```/s.exec(section)?.[1];
  assert(block, `docs/editors.md has no code under "${heading}"`);
  return block;
}

function kill(id: number): void {
  try {
    process.kill(id, "SIGKILL");
  } catch (error) {
    // It may have ended by itself meanwhile.
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

/** A new user's home, with the checkout at ~/tfsense and a copy of the test module. */
export class Sandbox {
  readonly home = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "tfsense-")));
  /** Each editor escapes this name differently in a URI. */
  readonly module = path.join(this.home, "a b+é");
  private readonly env = { HOME: this.home, PATH: `${this.home}/bin:${provided("PATH")}`, LANG: "C.UTF-8" };
  private readonly cleanups: (() => unknown)[] = [];

  constructor(test: TestContext) {
    fs.cpSync(path.join(import.meta.dirname, "module"), this.module, { recursive: true });
    fs.symlinkSync(CHECKOUT, path.join(this.home, "tfsense"));
    this.write("../opened", "");
    this.writeScript("../bin/xdg-open", 'echo "$1" >> "$HOME/opened"');
    test.after(async () => {
      for (const cleanup of this.cleanups.reverse()) await cleanup();
      this.servers().forEach(kill);
      fs.rmSync(this.home, { recursive: true, maxRetries: 10 });
    });
  }

  onCleanup(cleanup: () => unknown): void {
    this.cleanups.push(cleanup);
  }

  putServerOnPath(): string {
    const program = path.join(this.home, "bin/tfsense");
    fs.copyFileSync(provided("TFSENSE"), program);
    return program;
  }

  /** File names count from the module's folder. */
  read(file: string): string {
    return fs.readFileSync(path.join(this.module, file), "utf8");
  }

  write(file: string, text: string, mode = 0o644): string {
    const target = path.join(this.module, file);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(target, text, { mode });
    return target;
  }

  writeScript(file: string, commands: string): string {
    return this.write(file, `#!/bin/sh\n${commands}\n`, 0o755);
  }

  async run(program: string, ...args: string[]): Promise<string> {
    const running = promisify(execFile)(program, args, { cwd: this.module, env: this.env, timeout: PATIENCE_MS });
    running.child.stdin?.end();
    return (await running).stdout;
  }

  /** Starts a program in a process group of its own, which is ended with the test. It prints to ~/output. */
  start(program: string, ...args: string[]): void {
    const output = fs.openSync(path.join(this.home, "output"), "a");
    const child = spawn(program, args, { cwd: this.module, env: this.env, detached: true, stdio: ["ignore", output, output] });
    fs.closeSync(output);
    this.onCleanup(() => {
      if (child.pid && child.exitCode === null && child.signalCode === null) kill(-child.pid);
    });
  }

  /** The ids of the servers that run from a copy of the program in this home. */
  servers(): number[] {
    const isServer = (pid: number): boolean => {
      try {
        const program = fs.readlinkSync(`/proc/${String(pid)}/exe`);
        return program.startsWith(`${this.home}/`) && fs.readFileSync(`/proc/${String(pid)}/cmdline`).includes("\0serve\0");
      } catch {
        return false; // It has ended, or is another user's.
      }
    };
    return fs.readdirSync("/proc").map(Number).filter(Number.isInteger).filter(isServer);
  }
}
