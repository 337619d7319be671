import * as vscode from "vscode";
import { ActionCommands } from "./actionCommands";
import { lensOpensHover, SHOW_HOVER_COMMAND, showHoverAt } from "./compatibilityLens";
import { offerMarkdownMode, stopTreatingAsMarkdown, treatAsMarkdown } from "./markdownMode";
import { newSkill } from "./newSkill";
import { outlineWithoutRepeats } from "./outline";
import { Renames } from "./renames";
import { Server } from "./server";
import { SkillsView } from "./skillsView";

/**
 * Makes `Apache-2.0` and `style-guide.md` one word each. VS Code stops updating a list of suggestions
 * when a new word starts, and Enter would then accept a stale entry.
 */
const WORD_PATTERN = /[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*/u;

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("Skill LSP", { log: true });
  const renames = new Renames(context.extensionUri);
  const actionCommands = new ActionCommands();
  const started = new Server(context.extensionPath, log, {
    ...renames.middleware,
    provideCodeActions: actionCommands.provideCodeActions,
    provideCodeLenses: lensOpensHover,
    provideDocumentSymbols: outlineWithoutRepeats,
  });
  server = started;

  context.subscriptions.push(
    log,
    renames,
    actionCommands,
    started,
    new SkillsView(started, context.workspaceState),
    vscode.commands.registerCommand("skillLsp.restart", () => started.restart()),
    vscode.commands.registerCommand("skillLsp.showLog", () => {
      log.show();
    }),
    vscode.commands.registerCommand("skillLsp.fixAll", fixAll),
    vscode.commands.registerCommand("skillLsp.newSkill", async (folder: unknown) =>
      newSkill(await started.running(), folder),
    ),
    vscode.commands.registerCommand("skillLsp.treatAsMarkdown", treatAsMarkdown),
    vscode.commands.registerCommand("skillLsp.stopTreatingAsMarkdown", stopTreatingAsMarkdown),
    vscode.commands.registerCommand(SHOW_HOVER_COMMAND, showHoverAt),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("skillLsp.path")) {
        await started.restart();
      } else if (change.affectsConfiguration("skillLsp")) {
        await started.notifySettingsChanged();
      }
    }),
    vscode.languages.setLanguageConfiguration("skill", { wordPattern: WORD_PATTERN }),
    offerMarkdownMode(context.globalState),
  );

  await started.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

async function fixAll(): Promise<void> {
  await vscode.commands.executeCommand("editor.action.sourceAction", {
    kind: "source.fixAll.skill-lsp",
    apply: "first",
  });
}
