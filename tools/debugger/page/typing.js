// A field for Loiter's language, with colours and completion. It serves a whole text, and a single cell.

import { make } from "./dom.js";
import { desk } from "./drafts.js";
import { EditorView, HighlightStyle, StreamLanguage, acceptCompletion, autocompletion, defaultKeymap, history, historyKeymap, keymap, syntaxHighlighting, tags } from "./libraries.js";
import { ask } from "./store.js";

/** @import { Extension } from "@codemirror/state" */

/** The first that fits is taken. */
const TOKENS = /** @type {const} */ ([
  [/^#.*/, "comment"],
  [/^"(?:[^"\\]|\\.)*"?/, "string"],
  [/^\d[\d.:]*/, "number"],
  [/^[.$]\p{L}[\p{L}\p{N}_]*/u, "keyword"],
  [/^\p{Lu}[\p{L}\p{N}_]*/u, "variableName"],
  [/^[\p{L}_][\p{L}\p{N}_]*/u, null],
]);

const language = StreamLanguage.define({
  token(stream) {
    if (stream.sol() && stream.match(/^(Rule|Role|Line)\b[^#]*/i)) return "heading";
    if (/^\s+Text:$/i.test(stream.string.slice(0, stream.pos))) return stream.skipToEnd(), "string";
    if (stream.sol() && stream.match(/^\s+[\p{L} _-]+:/u)) return "meta";
    const found = TOKENS.find(([pattern]) => stream.match(pattern));
    if (!found) stream.next();
    return found?.[1] ?? null;
  },
});

const colours = HighlightStyle.define([
  { tag: [tags.comment, tags.meta], color: "var(--muted)" },
  { tag: [tags.string, tags.number], color: "var(--warn)" },
  { tag: tags.keyword, color: "var(--accent)" },
  { tag: tags.variableName, fontStyle: "italic" },
  { tag: tags.heading, fontWeight: "700" },
]);

const look = EditorView.theme({
  "&": { height: "100%", background: "var(--paper)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "12px/19px var(--mono)" },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-gutters": { borderColor: "var(--line)", background: "var(--ground)", color: "var(--muted)" },
  ".cm-tooltip": { maxWidth: "60ch", borderColor: "var(--line)", background: "var(--paper)", font: "12px/1.45 var(--sans)", whiteSpace: "normal" },
});

/**
 * @param {string} text
 * @param {(text: string) => void} changed
 * @param {() => [string, string, boolean]} surroundings The file's text on each side, and whether this is a quoted cell.
 * @param {Extension[]} extras They take precedence.
 */
export function field(text, changed, surroundings, extras) {
  /** @type {import("@codemirror/autocomplete").CompletionSource} */
  async function suggest(context) {
    if (!context.explicit && !context.matchBefore(/[.$\p{L}][\p{L}\p{N}_-]*/u)) return null;
    const [start, end, isCell] = surroundings();
    const [before, after] = [context.state.sliceDoc(0, context.pos), context.state.sliceDoc(context.pos)].map((part) => (isCell ? part.replaceAll('"', '""') : part));
    const found = await ask("complete", { file: desk.file, before: start + before, after: after + end }).catch(() => null);
    const options = found?.suggestions.map(({ label, text: apply, detail, help }, rank) => ({ label, apply, detail, info: help ?? undefined, sortText: String(1e6 + rank) })) ?? [];
    return found && { from: context.pos - found.typed.length, options };
  }
  const element = make("div", "field");
  const extensions = [
    extras,
    keymap.of([{ key: "Tab", run: acceptCompletion }, ...defaultKeymap, ...historyKeymap]),
    history(),
    autocompletion({ override: [suggest], icons: false }),
    [language, syntaxHighlighting(colours), look, EditorView.lineWrapping],
    EditorView.updateListener.of((update) => update.docChanged && changed(update.state.doc.toString())),
  ];
  // In a shadow root the library adds its styles in a way that the page's security policy allows.
  const root = element.attachShadow({ mode: "open" });
  return { element, view: new EditorView({ doc: text, extensions, root, parent: root }) };
}
