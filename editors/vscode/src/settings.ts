import * as vscode from "vscode";

const SERVER_SETTINGS = [
  "targets",
  "strict",
  "rules",
  "inlayHints",
  "codeLens",
  "workspaceDiagnostics",
  "readHome",
];

/** The settings that the server reads, in the shape in which it takes them. */
export function serverSettings(): { skillLsp: Record<string, unknown> } {
  const section = vscode.workspace.getConfiguration("skillLsp");
  return { skillLsp: Object.fromEntries(SERVER_SETTINGS.map((key) => [key, section.get<unknown>(key)])) };
}

/** `skillLsp.path`, or an empty string. Its scope is the machine, so a repository cannot set it. */
export function configuredServerPath(): string {
  const value = vscode.workspace.getConfiguration("skillLsp").get<unknown>("path");
  return typeof value === "string" ? value.trim() : "";
}
