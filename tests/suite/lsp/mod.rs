//! `loiter lsp`, over its standard input and output. `.ci/editors` tries it in Neovim.

mod capabilities;
mod completion;
mod diagnostics;
mod editor;
mod folders;
mod lives;
mod navigation;
mod protocol;
mod rename;
