import { homedir } from "node:os";
import * as vscode from "vscode";
import { DidChangeConfigurationNotification, type Middleware, State } from "vscode-languageclient/node";
import { SkillClient } from "./client";
import { SERVED_DOCUMENTS } from "./documents";
import { errorMessage } from "./plainText";
import { locateServer } from "./serverLocation";
import { SKILLS_CHANGED } from "./skillsRequest";

const ADVICE = 'See the log, then run "Skill LSP: Restart Server".';

/** Starts and stops the server, and tells the user when it cannot run. */
export class Server implements vscode.Disposable {
  /** Shown behind the braces in the status bar. */
  private readonly status = vscode.languages.createLanguageStatusItem("skillLsp.status", SERVED_DOCUMENTS);
  private version = "";
  private readonly skillsChanged = new vscode.EventEmitter<void>();
  /** The server has started, or says that its list of skills may have changed. */
  readonly onDidChangeSkills = this.skillsChanged.event;
  private client: SkillClient | undefined;
  private failureShown = false;
  /** Starts and stops run one after another, so that two quick restarts leave one process. */
  private queue: Promise<void> = Promise.resolve();

  constructor(
    private readonly extensionFolder: string,
    private readonly log: vscode.LogOutputChannel,
    private readonly middleware: Middleware,
  ) {
    this.status.name = "Skill LSP";
    this.status.text = "skill-lsp";
  }

  restart(): Promise<void> {
    this.queue = this.stop().then(() => this.startClient());
    return this.queue;
  }

  stop(): Promise<void> {
    this.queue = this.queue.then(() => this.stopClient());
    return this.queue;
  }

  /** Has the server ask for its settings again. A server that is not running reads them when it starts. */
  async notifySettingsChanged(): Promise<void> {
    await this.queue;
    if (this.client?.isRunning() === true) {
      await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
    }
  }

  /** The client, once any start has ended. Throws if the server is not running then. */
  async running(): Promise<SkillClient> {
    await this.queue;
    if (this.client?.isRunning() !== true) {
      throw new Error("the skill-lsp server is not running.");
    }
    return this.client;
  }

  dispose(): void {
    this.skillsChanged.dispose();
    this.status.dispose();
  }

  private async startClient(): Promise<void> {
    this.failureShown = false;
    this.showState(State.Starting);
    try {
      const environment = {
        platform: process.platform,
        home: homedir(),
        extensionFolder: this.extensionFolder,
      };
      const { command, version } = await locateServer(configuredServerPath(), environment);
      this.log.info(`Starting ${command}, version ${version}`);
      this.version = version;
      await this.connect(command);
    } catch (error) {
      this.reportFailure(`The skill-lsp server cannot start: ${errorMessage(error)}`);
    }
  }

  private async connect(command: string): Promise<void> {
    const client = new SkillClient(command, this.log, this.middleware, () => {
      this.reportFailure(`The skill-lsp server keeps stopping. ${ADVICE}`);
    });
    this.client = client;
    client.onNotification(SKILLS_CHANGED, () => {
      this.skillsChanged.fire();
    });
    client.onDidChangeState(({ newState }) => {
      this.showState(newState);
      if (newState === State.Running) {
        this.skillsChanged.fire();
      }
    });
    try {
      await client.start();
    } catch (cause) {
      throw new Error(`"${command}" did not answer as a language server. ${ADVICE}`, { cause });
    }
  }

  private async stopClient(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    try {
      await client?.dispose();
    } catch (error) {
      this.log.warn(`The server did not stop cleanly: ${String(error)}`);
    }
  }

  private showState(state: State): void {
    const isStopped = state !== State.Running && state !== State.Starting;
    const { Error, Information } = vscode.LanguageStatusSeverity;
    this.status.busy = state === State.Starting;
    this.status.severity = isStopped ? Error : Information;
    this.status.detail = isStopped
      ? "stopped"
      : this.status.busy
        ? "starting"
        : `running, version ${this.version}`;
    this.status.command = isStopped
      ? { title: "Restart", command: "skillLsp.restart" }
      : { title: "Show Log", command: "skillLsp.showLog" };
  }

  private reportFailure(message: string): void {
    this.log.error(message);
    this.showState(State.Stopped);
    if (!this.failureShown) {
      this.failureShown = true;
      void this.showFailure(message);
    }
  }

  private async showFailure(message: string): Promise<void> {
    const choice = await vscode.window.showErrorMessage(message, "Open Setting", "Show Log");
    if (choice === "Open Setting") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "skillLsp.path");
    } else if (choice === "Show Log") {
      this.log.show();
    }
  }
}

/** `skillLsp.path`, or an empty string. Its scope is the machine, so a repository cannot set it. */
function configuredServerPath(): string {
  const value = vscode.workspace.getConfiguration("skillLsp").get<unknown>("path");
  return typeof value === "string" ? value.trim() : "";
}
