import * as vscode from "vscode";

/** Extensions that run a language server on the same files. */
const OVERLAPPING = { "hashicorp.terraform": "HashiCorp Terraform", "opentofu.vscode-opentofu": "OpenTofu" };

/** Says once for each such extension that it doubles the results. */
export async function noteOverlappingExtensions(memory: vscode.Memento): Promise<void> {
  for (const [id, name] of Object.entries(OVERLAPPING)) {
    const key = `noted:${id}`;
    if (!vscode.extensions.getExtension(id) || memory.get(key)) continue;
    await memory.update(key, true);
    const message = `The ${name} extension is also enabled, so completions and errors may appear twice. Disable it or tfsense.`;
    void vscode.window.showWarningMessage(message, "Show Extension").then(async (chosen) => {
      if (chosen) await vscode.commands.executeCommand("extension.open", id);
    });
  }
}
