// Starts the language server, and offers the commands.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node.js";
import { command, offerToMendThePath } from "./command.js";
import { preview, stopPreviews } from "./preview.js";

/** @type {LanguageClient | undefined} */
let client;
let restarting = Promise.resolve();

async function restart() {
  await client?.dispose();
  client = undefined;
  const { program, options } = command();
  // The client's own errors would not say what to do about a missing command.
  const isThere = await promisify(execFile)(program, ["--version"]).then(() => true, () => false);
  if (!isThere) return void offerToMendThePath(program);
  client = new LanguageClient("loiter", "Loiter", { command: program, args: ["lsp", ...options] }, { documentSelector: [{ scheme: "file", language: "loiter" }] });
  await client.start();
}

/** One start must be over before the next begins. The client shows its own failures. */
const restartInTurn = () => (restarting = restarting.then(restart).catch(() => void (client = undefined)));

/** @param {vscode.ExtensionContext} context */
export function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("loiter.preview", preview),
    vscode.commands.registerCommand("loiter.stopPreviews", stopPreviews),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("loiter") && restartInTurn()),
  );
  return restartInTurn();
}

export function deactivate() {
  stopPreviews();
  return client?.dispose();
}
