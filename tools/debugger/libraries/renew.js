// The bundle is committed, so that the command builds with nothing but Rust.

import { bundle } from "./bundle.js";

await bundle("libraries/index.js", "page/libraries.js", "Made by `npm run libraries`, from CodeMirror and Tabulator. Their licences are at the end of libraries.js.");
