import * as vscode from "vscode";

/** Runs the server's "Open documentation" action, so that only the server ever builds a URL. */
export async function openDocumentation(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const cursor = editor.selection.active;
  const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
    "vscode.executeCodeActionProvider",
    editor.document.uri,
    new vscode.Range(cursor, cursor),
  );
  const command = actions.find((action) => action.command?.command === "tfsense.openDocumentation")?.command;
  if (command) {
    await vscode.commands.executeCommand(command.command, ...((command.arguments ?? []) as unknown[]));
  } else {
    void vscode.window.showInformationMessage("tfsense knows no documentation for what is at the cursor.");
  }
}
