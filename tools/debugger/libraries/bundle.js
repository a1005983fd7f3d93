// Bundles JavaScript for a browser, together with the licences of the packages that go into it.

import fs from "node:fs";
import { build } from "esbuild";

/**
 * @param {string} entry
 * @param {string} outfile
 * @param {string} heading
 */
export async function bundle(entry, outfile, heading) {
  const { metafile } = await build({ entryPoints: [entry], outfile, bundle: true, format: "esm", minify: true, metafile: true, legalComments: "eof" });
  const packages = new Set(Object.keys(metafile.inputs).flatMap((file) => file.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const notices = [...packages].sort().map((folder) => {
    const licence = fs.readdirSync(folder).findLast((name) => /^licen[cs]e/i.test(name));
    return `${folder.split("node_modules/").at(-1)}\n\n${fs.readFileSync(`${folder}/${licence}`, "utf8").replaceAll("\r", "").trim()}\n`;
  });
  for (const file of Object.keys(metafile.outputs)) {
    fs.writeFileSync(file, `/* ${heading} */\n${fs.readFileSync(file, "utf8")}${file === outfile && notices.length ? `/*!\n${notices.join("\n")}*/\n` : ""}`);
  }
}
