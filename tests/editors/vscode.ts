import path from "node:path";
import { type Locator, type Page, chromium } from "playwright-core";

import { type Sandbox, provided } from "./sandbox.js";
import type { Editor } from "./scenario.js";
import { PATIENCE_MS, eventually, untilShown } from "./wait.js";

/** VS Code as code-server serves it, in a headless Chromium. */
export class VsCode implements Editor {
  private constructor(
    readonly page: Page,
    private readonly url: string,
  ) {}

  static async start(sandbox: Sandbox, settings: object = {}): Promise<VsCode> {
    const program = provided("CODE_SERVER_PROGRAM");
    await sandbox.run(program, "--install-extension", path.join(import.meta.dirname, "tfsense.vsix"));
    const quiet = {
      "chat.disableAIFeatures": true,
      "files.autoSave": "afterDelay",
      "files.autoSaveDelay": 100,
      "security.workspace.trust.startupPrompt": "never",
      "workbench.startupEditor": "none",
    };
    sandbox.write("../.local/share/code-server/User/settings.json", JSON.stringify({ ...quiet, ...settings }));

    const options = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"];
    sandbox.start(program, ...options);
    const origin = await eventually(() => {
      const address = /listening on (http:\S+)\//.exec(sandbox.read("../output"))?.[1];
      if (!address) throw new Error(`code-server has not started:\n${sandbox.read("../output")}`);
      return address;
    });

    const browser = await chromium.launch({
      executablePath: provided("CHROMIUM"),
      // Chromium refuses to start as root with its sandbox on.
      chromiumSandbox: process.getuid?.() !== 0,
    });
    sandbox.onCleanup(() => browser.close());
    const context = await browser.newContext({ viewport: { width: 1100, height: 640 } });
    context.setDefaultTimeout(PATIENCE_MS);
    // Stands in for the web, and records links as the other editors' xdg-open does.
    await context.route(/^https:/, (route) => route.fulfill({ body: "" }));
    const page = await context.newPage();
    page.on("popup", (popup) => {
      void popup.waitForURL(/^https:/).then(() => sandbox.write("../opened", `${popup.url()}\n`));
    });

    // code-server takes a path as it is, but a URI with its escapes.
    const folder = `vscode-remote://remote${sandbox.module.split("/").map(encodeURIComponent).join("/")}`;
    const payload = JSON.stringify([["openFile", `${folder}/main.tf`]]);
    return new VsCode(page, `${origin}/?${new URLSearchParams({ folder, payload }).toString()}`);
  }

  async open(): Promise<void> {
    await this.page.goto(this.url);
    await this.page.locator(".editor-instance .view-line").first().waitFor();
  }

  get statusItem(): Locator {
    return this.page.locator('[id="tfsense.tfsense.providers"]');
  }

  async untilShown(selector: string | Locator, expected: string | RegExp): Promise<void> {
    const locator = typeof selector === "string" ? this.page.locator(selector) : selector;
    const read = async (): Promise<string> => (await locator.allInnerTexts()).join("\n").replaceAll("\u00a0", " ");
    await untilShown(read, expected);
  }

  /** Types into the quick input, and accepts its first row once that shows a text. */
  private async pick(typed: string, expected: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(typed);
    await this.untilShown(".quick-input-list .monaco-list-row.focused", expected);
    await this.page.keyboard.press("Enter");
  }

  command(title: string): Promise<void> {
    return this.pick(`>${title}`, title);
  }

  async moveTo(text: string): Promise<void> {
    await this.page.locator(".editor-instance .view-lines").click({ position: { x: 1, y: 1 } });
    await this.page.keyboard.press("Control+f");
    await this.page.getByRole("textbox", { name: "Find", exact: true }).fill("");
    await this.page.keyboard.type(text);
    await this.untilShown(".editor-instance .matchesCount", "1 of 1");
    await this.untilShown('[id="status.editor.selection"]', `(${String(text.length)} selected)`);
    await this.page.keyboard.press("Escape");
    await this.page.keyboard.press("ArrowLeft");
  }

  async complete(prefix: string, label: string, value: string): Promise<void> {
    await this.page.keyboard.type(prefix);
    await this.untilShown(".suggest-widget.visible .monaco-list-row.focused", label);
    await this.page.keyboard.press("Enter");
    await this.untilShown(".editor-instance .view-lines", `${label} = `);
    await this.page.keyboard.type(value);
    await this.page.keyboard.press("Escape");
  }

  async hover(expected: string): Promise<void> {
    await this.command("Show or Focus Hover");
    await this.untilShown(".editor-instance .monaco-hover:visible", expected);
  }

  async untilError(message: RegExp | undefined): Promise<void> {
    await this.untilShown('[id="status.problems"]', message ? /^\s*1\s+0\s*$/ : /^\s*0\s+0\s*$/);
    if (!message) return;
    await this.command("Go to Next Problem (Error, Warning, Info)");
    await this.untilShown(".marker-widget", message);
    await this.page.keyboard.press("Escape");
  }

  async applyAction(title: string): Promise<void> {
    await this.page.keyboard.press("Control+.");
    await this.untilShown(".action-widget .monaco-list-row.focused", title);
    await this.page.keyboard.press("Enter");
  }

  async openDocumentation(): Promise<void> {
    await this.command("tfsense: Open Documentation");
    // VS Code asks before it opens a site that the user has not yet trusted.
    await this.page.getByRole("dialog").getByRole("button", { name: "Open", exact: true }).click();
  }

  format(): Promise<void> {
    return this.command("Format Document");
  }

  async rename(name: string): Promise<void> {
    await this.page.keyboard.press("F2");
    await this.page.locator("input.rename-input:focus").fill(name);
    await this.page.keyboard.press("Enter");
  }

  /** The settings save each change. */
  saveAll(): Promise<void> {
    return Promise.resolve();
  }

  /** Leaving the page is how a window is closed. code-server itself goes on. */
  async quit(): Promise<void> {
    await this.page.goto("about:blank");
  }
}
