import * as vscode from "vscode";
import { SERVED_DOCUMENTS } from "./documents";

const SHOW_LOG: vscode.Command = { title: "Show Log", command: "skillLsp.showLog" };
const RESTART: vscode.Command = { title: "Restart", command: "skillLsp.restart" };

/** The server's state, behind the braces in the status bar. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.languages.createLanguageStatusItem("skillLsp.status", SERVED_DOCUMENTS);

  constructor() {
    this.item.name = "Skill LSP";
    this.item.text = "skill-lsp";
  }

  showStarting(): void {
    this.show("starting", vscode.LanguageStatusSeverity.Information, SHOW_LOG);
    this.item.busy = true;
  }

  showRunning(version: string): void {
    this.show(`running, version ${version}`, vscode.LanguageStatusSeverity.Information, SHOW_LOG);
  }

  showStopped(): void {
    this.show("stopped", vscode.LanguageStatusSeverity.Error, RESTART);
  }

  dispose(): void {
    this.item.dispose();
  }

  private show(detail: string, severity: vscode.LanguageStatusSeverity, command: vscode.Command): void {
    this.item.detail = detail;
    this.item.severity = severity;
    this.item.command = command;
    this.item.busy = false;
  }
}
