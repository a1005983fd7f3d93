// Opens a scene in `loiter debug`, which then follows the saves by itself.

import { spawn } from "node:child_process";
import fs from "node:fs/promises";
import path from "node:path";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import { command, offerToMendThePath } from "./command.js";

/**
 * The debuggers that are running, by the file that each plays.
 * @type {Map<string, { stop: () => void, address: Promise<string> }>}
 */
const running = new Map();

/** @param {vscode.Uri} [uri] A menu gives it. */
export async function preview(uri = vscode.window.activeTextEditor?.document.uri) {
  if (uri?.scheme !== "file") return void vscode.window.showInformationMessage("Open a saved script or stage to preview it.");
  await vscode.workspace.textDocuments.find((it) => it.isDirty && it.uri.fsPath === uri.fsPath)?.save();
  const file = await stageFor(uri.fsPath);
  if (!file) return;
  // The command opens a local browser without showing other users the secret address.
  const opensItself = !vscode.env.remoteName && !running.has(file);
  const address = await (running.get(file) ?? start(file, opensItself)).address;
  if (!address || opensItself) return;
  // Some hosts drop the path when they forward a port, and the secret is in the path.
  const { origin, pathname } = new URL(address);
  await vscode.env.openExternal(vscode.Uri.joinPath(await vscode.env.asExternalUri(vscode.Uri.parse(`${origin}/`)), pathname));
}

export function stopPreviews() {
  for (const { stop } of running.values()) stop();
}

/**
 * A stage beside the script that lists it or its folder, or else the script itself.
 * @param {string} file
 */
async function stageFor(file) {
  if (file.endsWith(".toml")) return file;
  const [folder, stages] = [path.dirname(file), /** @type {string[]} */ ([])];
  for (const name of (await fs.readdir(folder)).filter((it) => it.endsWith(".stage.toml"))) {
    const text = await fs.readFile(path.join(folder, name), "utf8");
    if ([path.basename(file), "."].some((listed) => text.includes(`"${listed}"`) || text.includes(`'${listed}'`))) stages.push(name);
  }
  const chosen = stages.length > 1 ? await vscode.window.showQuickPick(stages, { placeHolder: "The stage to play" }) : (stages[0] ?? path.basename(file));
  return chosen && path.join(folder, chosen);
}

/**
 * The address is empty if it could not start, which the user is told.
 * @param {string} file
 * @param {boolean} opensItself
 */
function start(file, opensItself) {
  const { program, options } = command();
  const child = spawn(program, ["debug", file, "--port", "0", ...options, ...(opensItself ? [] : ["--no-open"])]);
  let complaint = "";
  child.stderr.setEncoding("utf8").on("data", (text) => (complaint += text));
  /** @type {Promise<string>} */
  const address = new Promise((resolve) => {
    createInterface(child.stdout).once("line", resolve);
    child.on("error", () => void offerToMendThePath(program));
    child.on("close", (status) => {
      running.delete(file);
      if (status !== null && status > 0) void vscode.window.showErrorMessage(`Loiter cannot preview this. ${complaint}`);
      resolve("");
    });
  });
  const started = { stop: () => void child.kill(), address };
  running.set(file, started);
  return started;
}
