import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import { eventually } from "../support/eventually";
import type { Workspace } from "../support/workspace";
import { userSettingsFile } from "./codeServer";

/** The wait within a step that is repeated until it works. */
const ONE_ATTEMPT = { timeout: 10_000 };

/** What a user does and sees in a VS Code window. */
export class Workbench {
  readonly editor: Locator;
  readonly activeTab: Locator;
  readonly suggestions: Locator;
  readonly codeActions: Locator;
  readonly notifications: Locator;
  /** The rows of the Problems panel, from any source. */
  readonly problems: Locator;

  constructor(
    readonly page: Page,
    readonly workspace: Workspace,
  ) {
    this.editor = page.locator(".editor-instance .view-lines").first();
    this.activeTab = page.locator(".tab.active");
    this.suggestions = page.locator(".suggest-widget.visible .monaco-list-row");
    this.codeActions = page.locator(".context-view .action-widget .monaco-list-row.action");
    this.notifications = page.locator(".notification-list-item");
    this.problems = page.locator(".markers-panel .monaco-list-row:has(.marker-line)");
  }

  async press(key: string): Promise<void> {
    await this.page.keyboard.press(key);
  }

  async type(text: string): Promise<void> {
    await this.page.keyboard.type(text, { delay: 30 });
  }

  /** Picks a command from the palette, by its full title. */
  async runCommand(title: string): Promise<void> {
    await this.pickFromPalette(
      `>${title}`,
      this.page.locator(".quick-input-list .label-name").getByText(title, { exact: true }),
    );
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.pickFromPalette(
      `:${line}:${column}`,
      this.page.locator(".quick-input-list .label-name", { hasText: `line ${line}` }),
    );
    await this.waitForStatusBar(`Ln ${line}, Col ${column}`);
  }

  /** Puts the cursor just inside the first occurrence of `text` in the open `file`, as it is on disk. */
  async pointAt(file: string, text: string): Promise<void> {
    const lines = this.workspace.read(file).split("\n");
    const index = lines.findIndex((line) => line.includes(text));
    await this.goTo(index + 1, (lines[index] ?? "").indexOf(text) + 2);
  }

  async waitForStatusBar(text: string): Promise<void> {
    await this.page.locator(".statusbar-item", { hasText: text }).first().waitFor();
  }

  /** The server's code lens shows that it has the open SKILL.md. */
  async waitForServer(): Promise<void> {
    await this.page.locator(".codelens-decoration", { hasText: /Loads\sin/ }).waitFor();
  }

  async showProblems(): Promise<void> {
    if (!(await this.page.locator(".markers-panel").isVisible())) {
      await this.runCommand("Problems: Focus on Problems View");
      await this.page.locator(".markers-panel").waitFor();
      await this.runCommand("View: Focus Active Editor Group");
    }
  }

  /** Waits until the rules that skill-lsp reports are exactly these. VS Code's own validator draws squiggles too. */
  async expectFindings(rules: string[]): Promise<void> {
    await this.showProblems();
    const ours = this.problems.filter({ has: this.page.locator(".marker-source", { hasText: "skill-lsp" }) });
    await eventually(async () => {
      const shown = await ours.locator(".marker-code").allTextContents();
      assert.deepEqual(shown.map((code) => code.replace(/[()]/g, "")).sort(), rules.toSorted());
    });
  }

  async openLightBulb(): Promise<void> {
    await eventually(async () => {
      // The menu opens as the button goes down and covers the bulb, which a checked click would take for a miss.
      const bulb = this.page.locator('.lightBulbWidget:visible, .glyph-margin-widgets [class*="lightbulb"]');
      await bulb.first().click({ force: true, ...ONE_ATTEMPT });
      await this.codeActions.first().waitFor(ONE_ATTEMPT);
    });
  }

  /** Takes an entry of the open code action menu. */
  async chooseAction(title: RegExp): Promise<void> {
    const entry = this.codeActions.filter({ hasText: title });
    // The menu ignores the pointer until it has moved.
    await entry.hover({ force: true });
    await entry.click();
  }

  async rename(newName: string): Promise<void> {
    await this.press("F2");
    await this.page.locator(".rename-box input:focus").fill(newName);
    await this.press("Enter");
  }

  /** Saves every file until `check` holds for the disk: the edit may still be on its way. */
  async expectSaved(check: (workspace: Workspace) => void): Promise<void> {
    await eventually(async () => {
      await this.runCommand("File: Save All Files");
      check(this.workspace);
    });
  }

  userSettings(): Record<string, unknown> {
    return JSON.parse(this.workspace.read(userSettingsFile(this.workspace.home))) as Record<string, unknown>;
  }

  /** Edits the settings in the editor: code-server does not notice when the file changes on disk. */
  async changeUserSettings(changes: Record<string, unknown>): Promise<void> {
    const settings = { ...this.userSettings(), ...changes };
    await this.runCommand("Preferences: Open User Settings (JSON)");
    await this.editor.getByText("telemetry.telemetryLevel").waitFor();
    await this.press("Control+A");
    await this.page.keyboard.insertText(JSON.stringify(settings));
    await this.expectSaved(() => {
      assert.deepEqual(this.userSettings(), settings);
    });
    await this.runCommand("View: Close Editor");
  }

  private async pickFromPalette(query: string, entry: Locator): Promise<void> {
    // The palette closes whenever something else takes the focus.
    await eventually(async () => {
      await this.press("F1");
      await this.page.locator(".quick-input-box input").fill(query, ONE_ATTEMPT);
      await entry.first().waitFor(ONE_ATTEMPT);
      await entry.first().click({ force: true, ...ONE_ATTEMPT });
    });
  }
}
