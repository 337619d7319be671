import * as vscode from "vscode";

/** A SKILL.md in any case: VS Code matches these patterns case-sensitively. */
const SKILL_FILE_PATTERN = "**/[sS][kK][iI][lL][lL].[mM][dD]";
const OFFER_MADE = "markdownModeOffered";
const SKILL_FILE = "SKILL.md";

/** Asks once, at the first SKILL.md that VS Code's own validator checks, whether to silence that validator. */
export function offerMarkdownMode(state: vscode.Memento): vscode.Disposable {
  const offerFor = async (editor: vscode.TextEditor | undefined): Promise<void> => {
    const validated = { language: "skill", pattern: SKILL_FILE_PATTERN };
    if (
      editor === undefined ||
      vscode.languages.match(validated, editor.document) === 0 ||
      state.get(OFFER_MADE)
    ) {
      return;
    }
    await state.update(OFFER_MADE, true);
    const choice = await vscode.window.showInformationMessage(
      "VS Code's own SKILL.md check repeats some findings of skill-lsp, and warns falsely about allowed-tools " +
        "and heading links. Treating SKILL.md as Markdown turns that check off.",
      "Treat as Markdown",
      "No Thanks",
    );
    if (choice === "Treat as Markdown") {
      await treatAsMarkdown();
    }
  };
  void offerFor(vscode.window.activeTextEditor);
  return vscode.window.onDidChangeActiveTextEditor(offerFor);
}

export async function treatAsMarkdown(): Promise<void> {
  await saveAssociations({ ...userAssociations(), [SKILL_FILE]: "markdown" });
  void vscode.window.showInformationMessage(
    'SKILL.md now opens as Markdown. To undo this, run "Skill LSP: Stop Treating SKILL.md as Markdown".',
  );
}

export async function stopTreatingAsMarkdown(): Promise<void> {
  const { [SKILL_FILE]: language, ...others } = userAssociations();
  if (language !== "markdown") {
    void vscode.window.showInformationMessage("Your user settings do not treat SKILL.md as Markdown.");
    return;
  }
  await saveAssociations(Object.keys(others).length > 0 ? others : undefined);
}

/** The user's own entries only: `get` would merge in those of the workspace and of other extensions. */
function userAssociations(): Record<string, string> {
  return (
    vscode.workspace.getConfiguration("files").inspect<Record<string, string>>("associations")?.globalValue ??
    {}
  );
}

async function saveAssociations(associations: Record<string, string> | undefined): Promise<void> {
  await vscode.workspace
    .getConfiguration("files")
    .update("associations", associations, vscode.ConfigurationTarget.Global);
}
