//! `loiter lsp`, over its standard input and output. `.ci/editors` tries it in Neovim.

mod completion;
mod diagnostics;
mod editor;
mod navigation;
mod protocol;
