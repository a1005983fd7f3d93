//! The option `--encoding`, which every command that reads scripts shares.

use loiter_compiler::Encoding;

#[derive(Clone, Copy, clap::Args)]
pub struct Stated {
    /// The code page of text files that are not UTF-8, such as windows-1250 or macintosh
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
}
