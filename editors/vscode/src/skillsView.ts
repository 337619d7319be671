import * as vscode from "vscode";
import { plainText, errorMessage } from "./plainText";
import type { Server } from "./server";
import { SKILLS_REQUEST, type Skills } from "./skillsRequest";
import { CHOOSE_CLIENT, describeCounts, REPORT_ALL, type Row, buildRows, totals } from "./skillsRows";

const CHOSEN_CLIENT = "chosenClient";

/** The workspace's skills in the side bar. The server supplies all that it shows. */
export class SkillsView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("skillLsp.skills", { treeDataProvider: this });
  private readonly subscriptions: { dispose(): unknown }[];
  private rows: Row[] = [];
  private clients: Skills["clients"] = [];
  private request: vscode.CancellationTokenSource | undefined;

  constructor(
    private readonly server: Server,
    private readonly state: vscode.Memento,
  ) {
    const refreshIfShown = async (): Promise<void> => {
      if (this.view.visible && vscode.window.state.focused) {
        await this.refresh();
      }
    };
    this.subscriptions = [
      this.changed,
      this.view,
      server.onDidChangeSkills(() => this.refresh()),
      // The server does not watch the home folder.
      vscode.window.onDidChangeWindowState(refreshIfShown),
      this.view.onDidChangeVisibility(refreshIfShown),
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
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private async refresh(): Promise<void> {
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
    this.rows = buildRows(skills, client);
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
    // Write to the workspace's settings only if they set this option already.
    const isGlobal = section.inspect("workspaceDiagnostics")?.workspaceValue === undefined;
    await section.update("workspaceDiagnostics", true, isGlobal);
  }
  await vscode.commands.executeCommand("workbench.panel.markers.view.focus");
}
