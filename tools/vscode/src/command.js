// How the `loiter` command is called.

import * as vscode from "vscode";

/** The program, and the options that both the server and a preview take. */
export function command() {
  const settings = vscode.workspace.getConfiguration("loiter");
  const encoding = settings.get("encoding", "");
  return { program: settings.get("path", "") || "loiter", options: encoding ? [`--encoding=${encoding}`] : [] };
}

/** @param {string} program */
export async function offerToMendThePath(program) {
  const message = `Loiter cannot start "${program}". Install the command, or say where it is in the setting loiter.path.`;
  if (await vscode.window.showErrorMessage(message, "Open the Setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "loiter.path");
  }
}
