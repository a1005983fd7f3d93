//! The language server behind `loiter lsp`.
