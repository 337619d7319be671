import { homedir } from "node:os";
import * as vscode from "vscode";
import { DidChangeConfigurationNotification, State } from "vscode-languageclient/node";
import { SkillClient } from "./client";
import { reasonOf } from "./plainText";
import { Refactorings } from "./refactorings";
import { locateServer } from "./serverLocation";
import { configuredServerPath, serverSettings } from "./settings";
import { StatusItem } from "./statusItem";

/** Starts and stops the server, and tells the user when it cannot run. */
export class Server implements vscode.Disposable {
  private readonly status = new StatusItem();
  private readonly updated = new vscode.EventEmitter<void>();
  /** The server has started, or has other settings. */
  readonly onDidUpdate = this.updated.event;
  private readonly refactorings: Refactorings;
  private client: SkillClient | undefined;
  private readonly clientSubscriptions: { dispose(): unknown }[] = [];
  private failureShown = false;
  /** Starts and stops run one after another, so that two quick restarts leave one process. */
  private queue: Promise<void> = Promise.resolve();

  constructor(
    private readonly extensionFolder: string,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.refactorings = new Refactorings(() => this.running(), log);
  }

  restart(): Promise<void> {
    this.queue = this.stop().then(() => this.startClient());
    return this.queue;
  }

  stop(): Promise<void> {
    this.queue = this.queue.then(() => this.stopClient());
    return this.queue;
  }

  async sendSettings(): Promise<void> {
    await this.queue;
    // A client that is not running reads the settings when it next starts.
    if (this.client?.isRunning()) {
      await this.client.sendNotification(DidChangeConfigurationNotification.type, {
        settings: serverSettings(),
      });
      this.updated.fire();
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
    this.refactorings.dispose();
    this.updated.dispose();
    this.status.dispose();
  }

  private async startClient(): Promise<void> {
    this.failureShown = false;
    this.status.showStarting();
    try {
      const machine = { platform: process.platform, home: homedir(), extensionFolder: this.extensionFolder };
      const { command, version } = await locateServer(configuredServerPath(), machine);
      this.log.info(`Starting ${command}, version ${version}`);
      await this.connect(command, version);
    } catch (error) {
      this.reportFailure(`The skill-lsp server cannot start: ${reasonOf(error)}`);
    }
  }

  private async connect(command: string, version: string): Promise<void> {
    const advice = 'See the log, then run "Skill LSP: Restart Server".';
    const client = new SkillClient(command, this.log, this.refactorings, () => {
      this.reportFailure(`The skill-lsp server keeps stopping. ${advice}`);
    });
    this.client = client;
    this.clientSubscriptions.push(
      client.onDidChangeState(({ newState }) => {
        if (newState === State.Running) {
          this.status.showRunning(version);
          this.updated.fire();
        } else if (newState === State.Starting) {
          this.status.showStarting();
        } else {
          this.status.showStopped();
        }
      }),
    );
    try {
      await client.start();
    } catch (cause) {
      throw new Error(`"${command}" did not answer as a language server. ${advice}`, { cause });
    }
  }

  private async stopClient(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    for (const subscription of this.clientSubscriptions.splice(0)) {
      subscription.dispose();
    }
    try {
      await client?.dispose();
    } catch (error) {
      this.log.warn(`The server did not stop cleanly: ${String(error)}`);
    }
  }

  private reportFailure(message: string): void {
    this.log.error(message);
    this.status.showStopped();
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
