// Edits a file as text, with its problems underlined.

import { clamp, sentences } from "./dom.js";
import { type } from "./drafts.js";
import { EditorState, EditorView, lineNumbers, lintGutter, setDiagnostics } from "./libraries.js";
import { field } from "./typing.js";

/**
 * @param {HTMLElement} parent
 * @param {string} text
 * @param {boolean} isLocked
 * @returns {import("./editor.js").Form}
 */
export function editText(parent, text, isLocked) {
  const extras = [lineNumbers(), lintGutter(), EditorState.readOnly.of(isLocked), EditorView.contentAttributes.of({ "aria-label": "The file's text" })];
  const { element, view } = field(text, (typed) => type({ text: typed }), () => ["", "", false], extras);
  parent.replaceChildren(element);
  const lineAt = (/** @type {number} */ number) => view.state.doc.line(clamp(number, 1, view.state.doc.lines));
  return {
    mark(problems) {
      const marks = problems.map((problem) => {
        const [line, [words, earlier]] = [lineAt(problem.line), problem.words];
        const pieces = words ? line.text.split(words) : [];
        const from = line.from + pieces.slice(0, earlier + 1).join(words).length;
        const stretch = pieces.length > earlier + 1 ? { from, to: from + words.length } : { from: line.from, to: line.to };
        return { ...stretch, severity: problem.isError ? /** @type {const} */ ("error") : /** @type {const} */ ("warning"), message: sentences(problem) };
      });
      view.dispatch(setDiagnostics(view.state, marks));
    },
    reveal({ line }) {
      const anchor = lineAt(line).to;
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
      view.focus();
    },
    close: () => view.destroy(),
  };
}
