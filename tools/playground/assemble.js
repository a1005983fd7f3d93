// Makes the playground's folder, dist/, from the debugger's page, the WebAssembly and the shipped scenes.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { bundle } from "../debugger/libraries/bundle.js";

const [PAGE, SCRIPTS] = ["../debugger/page", "../../scripts"];
const POLICY = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";

process.chdir(import.meta.dirname);
const built = execFileSync("cargo", ["build", "--locked", "--profile=web", "--target=wasm32-wasip1", "--message-format=json-render-diagnostics"], { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: Infinity });
const module = built.trim().split("\n").flatMap((line) => JSON.parse(line).filenames ?? []).find((file) => file.endsWith(".wasm"));

fs.rmSync("dist", { recursive: true, force: true });
fs.mkdirSync("dist");
fs.writeFileSync("dist/loiter.wasm.packed", gzipSync(fs.readFileSync(module), { level: 9 }));
for (const name of ["playground", "worker"]) await bundle(`page/${name}.js`, `dist/${name}.js`, "Loiter's playground. The licences of its libraries are at the end of each script.");
for (const name of fs.readdirSync(PAGE).filter((file) => /\.(css|svg)$/.test(file))) fs.copyFileSync(`${PAGE}/${name}`, `dist/${name}`);
const page = fs.readFileSync(`${PAGE}/index.html`, "utf8")
  .replace("<title>", `<meta http-equiv="Content-Security-Policy" content="${POLICY}">\n<title>`)
  .replace(/<script.*/, '<link rel="stylesheet" href="playground.css">\n<script type="module" src="playground.js"></script>');
fs.writeFileSync("dist/index.html", page);

const filesIn = (/** @type {string} */ folder) => fs.readdirSync(`${SCRIPTS}/${folder}`, { withFileTypes: true }).filter((entry) => entry.isFile());
const sources = fs.readdirSync(SCRIPTS).flatMap((folder) => filesIn(folder).map(({ name }) => `${folder}/${name}`));
for (const example of sources.filter((file) => file.endsWith(".stage.toml")).map(path.dirname)) {
  const wanted = new Set(sources.filter((file) => file.startsWith(`${example}/`)));
  const read = (/** @type {string} */ file) => fs.readFileSync(`${SCRIPTS}/${file}`);
  // A scene also needs what it names in other folders, and what that names beside itself.
  for (const file of wanted) {
    for (const [, name] of read(file).toString().matchAll(/(?:include[ ,]|"(?=\.\.\/))([\w./]+)/g)) {
      const named = path.posix.join(path.dirname(file), name);
      for (const other of sources) if (other === named || other.startsWith(`${named}.`) || other.startsWith(`${named}/`)) wanted.add(other);
    }
  }
  fs.writeFileSync(`dist/${example}.zip`, zipSync(Object.fromEntries([...wanted].map((file) => [file, read(file)]))));
}
console.log(`The playground is in ${path.resolve("dist")}.`);
