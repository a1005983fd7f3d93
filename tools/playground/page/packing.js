// Turns a project's files into a zip or a link, and back. What comes in may be anybody's, so it is checked.

import { unzipSync, zipSync } from "fflate";

/** @import { Files, Project } from "./projects.js" */

export const [MOST_FILES, MOST_BYTES] = [2000, 32 << 20];
export const TOO_MUCH = `A project here has at most ${MOST_FILES} files and ${MOST_BYTES >> 20} MiB.`;
/** Browsers cut a longer address short. */
const LONGEST_LINK = 1_000_000;

/** Whether it is a file that Loiter reads, under a name that stays inside any folder that it is unpacked in. */
export const isSource = (/** @type {string} */ path) =>
  path.length < 1000 && /\.(rules|csv|tsv|xlsx|xlsm|xls|ods|stage\.toml|replay\.toml)$/i.test(path) && path.split("/").every((name) => /^(?!\.|~\$)[^\\:\p{Cc}]+$/u.test(name));

/** Those that can be played: the stages and then the scripts, the least deep first. */
export function playable(/** @type {Files} */ files) {
  const rank = (/** @type {string} */ path) => (/\.toml$/i.test(path) ? 0 : 1000) + path.split("/").length;
  const paths = Object.keys(files).filter((path) => !/\.(stage|strings)\.(?!toml$)\w+$/i.test(path));
  return paths.sort((one, other) => rank(one) - rank(other) || one.localeCompare(other));
}

/**
 * @param {Uint8Array} zip
 * @param {boolean} [mayBePacked] A packed file can take long to unpack, however small it claims to be.
 */
export function unzipped(zip, mayBePacked = true) {
  let [count, bytes] = [0, 0];
  return unzipSync(zip, {
    filter({ name, size, originalSize, compression }) {
      const isWanted = isSource(name) && (mayBePacked || compression === 0);
      if (++count > 10 * MOST_FILES || (bytes += isWanted ? Math.max(size, originalSize) : 0) > MOST_BYTES) throw new Error(TOO_MUCH);
      return isWanted;
    },
  });
}

/** @type {(bytes: BlobPart, through: CompressionStream | DecompressionStream) => Promise<Uint8Array<ArrayBuffer>>} */
async function piped(bytes, through) {
  const reader = new Blob([bytes]).stream().pipeThrough(through).getReader();
  const pieces = [];
  for (let size = 0, read = await reader.read(); !read.done; read = await reader.read()) {
    if ((size += read.value.length) > MOST_BYTES) throw new Error(TOO_MUCH);
    pieces.push(read.value);
  }
  return new Uint8Array(await new Blob(pieces).arrayBuffer());
}

/**
 * The end of an address that holds the whole project. A browser sends that part to no server.
 * @param {Project} project
 */
export async function linkTo({ main, files }) {
  // The files have much in common, so they are packed as one.
  const packed = await piped(zipSync(files, { level: 0 }).slice(), new CompressionStream("gzip"));
  const scene = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (scene.length > LONGEST_LINK) throw new Error("This project is too large for a link. Download it, and send the file.");
  return `#${new URLSearchParams({ play: main, scene })}`;
}

/** @param {string} scene As a link has it. */
export async function filesIn(scene) {
  try {
    const packed = Uint8Array.from(atob(scene.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
    return unzipped(await piped(packed, new DecompressionStream("gzip")), false);
  } catch {
    throw new Error("This link is cut short, damaged or too large. Ask for it again, or for the files.");
  }
}
