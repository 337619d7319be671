import assert from "node:assert/strict";
import * as path from "node:path";
import type { Locator, Page } from "playwright-core";
import { eventually } from "../support/eventually";
import type { Files, Workspace } from "../support/workspace";
import type { SettingsFiles } from "./codeServer";

/** What a user does and sees in a VS Code window. */
export class Workbench {
  readonly editor: Locator;
  readonly activeTab: Locator;
  readonly suggestions: Locator;
  readonly codeActions: Locator;
  readonly notifications: Locator;
  /** The rows of the Problems panel, from any source. */
  readonly problems: Locator;
  /** The rows of the Skills view. */
  readonly skills: Locator;
  private readonly lightBulb: Locator;
  private readonly paletteEntries: Locator;

  constructor(
    readonly page: Page,
    readonly workspace: Workspace,
    private readonly settingsFiles: SettingsFiles,
  ) {
    this.editor = page.locator(".editor-instance .view-lines").first();
    this.activeTab = page.locator(".tab.active");
    this.suggestions = page.locator(".suggest-widget.visible .monaco-list-row");
    this.codeActions = page.locator(".context-view .action-widget .monaco-list-row.action");
    this.notifications = page.locator(".notification-list-item");
    this.problems = page.locator(".markers-panel .monaco-list-row:has(.marker-line)");
    this.skills = page.locator(".sidebar .customview-tree .monaco-list-row");
    this.lightBulb = page
      .locator('.lightBulbWidget:visible, .glyph-margin-widgets [class*="lightbulb"]')
      .first();
    this.paletteEntries = page.locator(".quick-input-list .label-name");
  }

  async press(key: string): Promise<void> {
    await this.page.keyboard.press(key);
  }

  async type(text: string): Promise<void> {
    await this.page.keyboard.type(text, { delay: 30 });
  }

  suggestion(label: string): Locator {
    return this.suggestions.filter({ has: this.page.getByText(label, { exact: true }) }).first();
  }

  /** Presses Enter once the list of suggestions has selected `label`. */
  async acceptSuggestion(label: string): Promise<void> {
    await this.suggestion(label).and(this.page.locator(".focused")).waitFor();
    await this.press("Enter");
  }

  /** Picks a command from the palette, by its full title. */
  async runCommand(title: string): Promise<void> {
    await this.pickFromPalette(`>${title}`, this.paletteEntries.getByText(title, { exact: true }));
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.pickFromPalette(`:${line}:${column}`, this.paletteEntries.filter({ hasText: `line ${line}` }));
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

  /** Waits for a line of the active editor that has this text. */
  async waitForLine(text: string): Promise<void> {
    await this.editor.locator(".view-line", { hasText: text }).first().waitFor();
  }

  /** The server's code lens shows that it has the open SKILL.md. */
  async waitForServer(): Promise<void> {
    await this.page.locator(".codelens-decoration", { hasText: /Loads\sin/ }).waitFor();
  }

  async waitForServerStatus(state: "running" | "stopped"): Promise<void> {
    await this.page.locator(`[id="status.languageStatus"][aria-label*="${state}"]`).waitFor();
  }

  /** Opens the Skills view from its icon, and picks the client that it shows. */
  async showSkillsFor(client: string): Promise<void> {
    await this.page
      .locator(".activitybar")
      .getByRole("tab", { name: /^Skills/ })
      .click();
    await this.skills.filter({ hasText: "Choose a client" }).click();
    await this.paletteEntries.getByText(client, { exact: true }).click();
    await this.skills.filter({ hasText: "offered" }).first().waitFor();
  }

  async showProblems(): Promise<void> {
    if (!(await this.page.locator(".markers-panel").isVisible())) {
      await this.moveFocus("Problems: Focus on Problems View", ".part.panel");
      await this.focusEditor();
    }
  }

  /** Shows the log's entries that have `text`. The view draws only the lines that fit in it. */
  async showLog(text: string): Promise<void> {
    // VS Code ignores the command until it lists the log, some seconds after the extension has started.
    await this.runCommand("Output: Focus on Output View");
    await this.page.locator('.part.panel option[value="Skill LSP"]').first().waitFor({ state: "attached" });
    await this.runCommand("Skill LSP: Show Log");
    await setValue(this.page.locator(".part.panel .viewpane-filter input:visible"), text);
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

  /**
   * Waits for VS Code's own Markdown server. When that starts, VS Code cancels an open request for
   * code actions and says that there are none, and repeats one for suggestions as if the user had asked.
   */
  async waitForMarkdownServer(): Promise<void> {
    // By a click: the outline's own command moves the focus at a time that a test cannot see.
    await this.page.getByRole("button", { name: "Outline Section", expanded: false }).click();
    await this.page.locator(".outline-tree", { hasText: "Markdown Language Features" }).waitFor();
    await this.focusEditor();
  }

  async openLightBulb(): Promise<void> {
    // The menu opens as the button goes down and covers the bulb, which a checked click would take for a miss.
    await this.lightBulb.click({ force: true });
    await this.codeActions.first().waitFor();
  }

  /** Takes a quick fix for the squiggle on `text` in the open `file`. */
  async quickFix(file: string, text: string, title: RegExp): Promise<void> {
    await this.waitForMarkdownServer();
    await this.pointAt(file, text);
    await this.lightBulb.waitFor();
    await this.press("Control+.");
    await this.chooseAction(title);
  }

  /** Takes a refactoring of the selection. VS Code's request for the light bulb would cancel a slow one. */
  async refactor(title: RegExp): Promise<void> {
    await this.waitForMarkdownServer();
    await this.lightBulb.waitFor();
    await this.runCommand("Refactor...");
    await this.chooseAction(title);
  }

  /** Takes an entry of the open code action menu. */
  async chooseAction(title: RegExp): Promise<void> {
    const entry = this.codeActions.filter({ hasText: title });
    await entry.waitFor();
    // By keyboard: VS Code draws a refactoring's row anew once the pointer is on it, which loses a quick click.
    const focused = this.codeActions.and(this.page.locator(".focused"));
    const indexOf = async (row: Locator): Promise<number> => Number(await row.getAttribute("data-index"));
    const target = await indexOf(entry);
    while ((await indexOf(focused)) !== target) {
      await this.press("ArrowDown");
    }
    await this.press("Enter");
  }

  /** Waits until the active editor shows a file in this folder. */
  async waitForFolder(folder: string): Promise<void> {
    await this.page.locator(".monaco-breadcrumb-item").getByText(folder, { exact: true }).first().waitFor();
  }

  async expectFocusInEditor(): Promise<void> {
    await this.page.locator(".editor-instance .monaco-editor.focused:focus-within").waitFor();
  }

  async focusExplorer(): Promise<void> {
    await this.moveFocus("File: Focus on Files Explorer", ".explorer-folders-view");
  }

  async closeAllEditors(): Promise<void> {
    await this.runCommand("View: Close All Editors");
    await this.activeTab.waitFor({ state: "detached" });
  }

  async rename(newName: string): Promise<void> {
    await this.press("F2");
    await this.page.locator(".rename-box input:focus").fill(newName);
    await this.press("Enter");
  }

  explorerItem(name: string): Locator {
    return this.page.locator(".explorer-folders-view").getByRole("treeitem", { name, exact: true });
  }

  async renameInExplorer(name: string, newName: string): Promise<void> {
    await this.explorerItem(name).click();
    await this.press("F2");
    await this.page.locator(".explorer-folders-view input").fill(newName);
    await this.press("Enter");
  }

  async answerDialog(button: string): Promise<void> {
    await this.page.locator(".monaco-dialog-box").getByRole("button", { name: button }).click();
  }

  async openFile(file: string): Promise<void> {
    await this.pickFromPalette(this.workspace.path(file), this.paletteEntries.getByText(path.basename(file)));
    await this.page.locator(`.editor-instance .monaco-editor.focused[data-uri$="/${file}"]`).waitFor();
  }

  /**
   * Runs Save All once `unsavedCount` files have unsaved changes, and waits until `check` holds for the disk.
   * Save All misses an edited file until VS Code has opened a tab for it, which it does after a delay.
   */
  async expectSaved(check: (workspace: Workspace) => void, unsavedCount = 1): Promise<void> {
    const unsavedTabs = this.page.locator(".tab.dirty");
    await unsavedTabs.nth(unsavedCount - 1).waitFor({ state: "attached" });
    await this.runCommand("File: Save All Files");
    await unsavedTabs.first().waitFor({ state: "detached" });
    await eventually(() => {
      check(this.workspace);
    });
  }

  /** Waits until the disk has exactly these files. */
  async expectDisk(files: Files): Promise<void> {
    await eventually(() => {
      assert.deepEqual(this.workspace.files(), files);
    });
  }

  /** Like `expectSaved`, for the whole repository. */
  async expectSavedFiles(files: Files, unsavedCount = 1): Promise<void> {
    await this.expectSaved((workspace) => {
      assert.deepEqual(workspace.files(), files);
    }, unsavedCount);
  }

  settings(scope: keyof SettingsFiles): Record<string, unknown> {
    return JSON.parse(this.workspace.read(this.settingsFiles[scope])) as Record<string, unknown>;
  }

  /** Edits the remote settings in the editor, as a user does. */
  async changeSettings(changes: Record<string, unknown>): Promise<void> {
    const settings = { ...this.settings("machine"), ...changes };
    const command = "Preferences: Open Remote Settings (JSON)";
    await this.pickFromPalette(`>${command}`, this.paletteEntries.filter({ hasText: command }));
    await this.waitForStatusBar("JSON with Comments");
    await this.editor.click();
    await this.press("Control+A");
    await this.page.keyboard.insertText(JSON.stringify(settings));
    await this.expectSaved(() => {
      assert.deepEqual(this.settings("machine"), settings);
    });
    await this.runCommand("View: Close Editor");
  }

  private async focusEditor(): Promise<void> {
    await this.runCommand("View: Focus Active Editor Group");
    await this.expectFocusInEditor();
  }

  /** A view takes the focus some time after its command, and a key that is pressed before then is lost. */
  private async moveFocus(command: string, selector: string): Promise<void> {
    await this.runCommand(command);
    await this.page.locator(`${selector}:focus-within`).waitFor();
  }

  private async pickFromPalette(query: string, entry: Locator): Promise<void> {
    await this.press("F1");
    await setValue(this.page.locator(".quick-input-box input:visible"), query);
    await entry.first().click();
  }
}

/** Not `fill`, which types wherever the focus is: the end of an earlier action may move that elsewhere. */
async function setValue(input: Locator, value: string): Promise<void> {
  await input.evaluate((element: HTMLInputElement, text) => {
    element.value = text;
    element.dispatchEvent(new Event("input"));
  }, value);
}
