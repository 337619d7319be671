import * as vscode from "vscode";
import { plainText, errorMessage } from "./plainText";
import type { Server } from "./server";
import { SKILLS_REQUEST, type Skills } from "./skillsRequest";
import { CHOOSE_CLIENT, describeCounts, REPORT_ALL, type Row, rowsOf, totals } from "./skillsRows";

const CHOSEN_CLIENT = "chosenClient";
/** Each refresh checks the whole workspace, so it waits for a pause in the changes. */
const PAUSE_MS = 700;
/** A stream of changes, such as a log that grows, puts it off for no longer than this. */
const LONGEST_WAIT_MS = 10_000;

/** The workspace's skills in the side bar. The server supplies all that it shows. */
export class SkillsView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("skillLsp.skills", { treeDataProvider: this });
  private readonly subscriptions: { dispose(): unknown }[];
  private rows: Row[] = [];
  private clients: Skills["clients"] = [];
  private timer: NodeJS.Timeout | undefined;
  private waitingSince: number | undefined;
  /** The findings that the server last published, for each file that has any. */
  private readonly published = new Map<string, string>();
  private request: vscode.CancellationTokenSource | undefined;

  constructor(
    private readonly server: Server,
    private readonly state: vscode.Memento,
  ) {
    const soon = (): void => {
      this.waitingSince ??= Date.now();
      const left = this.waitingSince + LONGEST_WAIT_MS - Date.now();
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.refresh(), Math.max(0, Math.min(PAUSE_MS, left)));
    };
    const ifShown = (): void => {
      if (this.view.visible) {
        soon();
      }
    };
    const skillFiles = vscode.workspace.createFileSystemWatcher("**/{SKILL.md,skill.md,skill-lsp.toml}");
    const anyFiles = vscode.workspace.createFileSystemWatcher("**");
    this.subscriptions = [
      this.changed,
      this.view,
      skillFiles,
      anyFiles,
      // The badge must stay right while the view is hidden.
      ...[skillFiles.onDidChange, skillFiles.onDidCreate, skillFiles.onDidDelete].map((on) => on(soon)),
      ...[anyFiles.onDidChange, anyFiles.onDidCreate, anyFiles.onDidDelete].map((on) => on(ifShown)),
      server.onDidChangeSkills(() => void this.refresh()),
      vscode.workspace.onDidChangeConfiguration(soon),
      vscode.workspace.onDidChangeWorkspaceFolders(soon),
      vscode.workspace.onDidRenameFiles(soon),
      vscode.workspace.onDidDeleteFiles(soon),
      vscode.languages.onDidChangeDiagnostics(({ uris }) => {
        if (this.takeInFindings(uris)) {
          ifShown();
        }
      }),
      // No event tells of a change in the home folder.
      vscode.window.onDidChangeWindowState(ifShown),
      this.view.onDidChangeVisibility(ifShown),
      vscode.commands.registerCommand("skillLsp.refreshSkills", () => this.refresh()),
      vscode.commands.registerCommand(CHOOSE_CLIENT, () => this.chooseClient()),
      vscode.commands.registerCommand(REPORT_ALL, reportAll),
    ];
  }

  getChildren(row?: Row): Row[] {
    return row === undefined ? this.rows : (row.children ?? []);
  }

  getTreeItem({ children = [], ...row }: Row): vscode.TreeItem {
    const { Collapsed, None } = vscode.TreeItemCollapsibleState;
    return Object.assign(new vscode.TreeItem(row.label, children.length > 0 ? Collapsed : None), row);
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  /** Whether ours have changed. Other extensions may report on a file several times a second. */
  private takeInFindings(uris: readonly vscode.Uri[]): boolean {
    let hasChanged = false;
    for (const uri of uris) {
      const ours = vscode.languages.getDiagnostics(uri).filter(({ source }) => source === "skill-lsp");
      const now = ours.map(({ range, message }) => `${range.start.line} ${message}`).join("\n");
      hasChanged ||= now !== (this.published.get(uri.toString()) ?? "");
      if (now === "") {
        this.published.delete(uri.toString());
      } else {
        this.published.set(uri.toString(), now);
      }
    }
    return hasChanged;
  }

  private async refresh(): Promise<void> {
    this.waitingSince = undefined;
    this.request?.cancel();
    const { token } = (this.request = new vscode.CancellationTokenSource());
    const client = this.state.get<string>(CHOSEN_CLIENT);
    try {
      const skills = await (await this.server.running()).sendRequest(SKILLS_REQUEST, { client }, token);
      if (!token.isCancellationRequested) {
        await this.show(skills, client);
      }
    } catch (error) {
      if (!token.isCancellationRequested) {
        this.view.message = `This list may be out of date: ${plainText(errorMessage(error))}`;
      }
    }
  }

  private async show(skills: Skills, client: string | undefined): Promise<void> {
    const all = totals(skills.items);
    this.clients = skills.clients;
    this.rows = rowsOf(skills, client);
    this.view.message = "";
    this.view.badge = { value: all.errors + all.warnings, tooltip: describeCounts(all) };
    this.changed.fire(undefined);
    await vscode.commands.executeCommand("setContext", "skillLsp.hasSkills", skills.items.length > 0);
  }

  private async chooseClient(): Promise<void> {
    const clients = [...this.clients].sort((a, b) => Number(b.hasFolder) - Number(a.hasFolder));
    const choices = clients.map(({ id, title, hasFolder }) => ({
      id,
      label: title,
      description: hasFolder ? "has a folder here" : "",
    }));
    const choice = await vscode.window.showQuickPick([...choices, { id: undefined, label: "None" }], {
      title: "Show the skills as this client sees them",
    });
    if (choice !== undefined) {
      await this.state.update(CHOSEN_CLIENT, choice.id);
      await this.refresh();
    }
  }
}

async function reportAll(): Promise<void> {
  const section = vscode.workspace.getConfiguration("skillLsp");
  if (section.get("workspaceDiagnostics") !== true) {
    // The repository's own settings are changed only if they are what turns it off.
    const isGlobal = section.inspect("workspaceDiagnostics")?.workspaceValue === undefined;
    await section.update("workspaceDiagnostics", true, isGlobal);
  }
  await vscode.commands.executeCommand("workbench.panel.markers.view.focus");
}
