//! `loiter lsp`

use std::io::{self, IsTerminal};

use loiter_lsp::{Ending, serve};

use crate::encoding::Stated;
use crate::{Status, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// Talk over standard input and output, as it always does. Some editors pass this
    #[arg(long)]
    stdio: bool,
    #[command(flatten)]
    stated: Stated,
}

pub fn lsp(arguments: &Arguments) -> io::Result<Status> {
    if io::stdin().is_terminal() {
        report::remark(
            "Waiting for an editor, which should start this command itself. Ctrl+C ends it.",
        );
    }
    Ok(match serve(arguments.stated.encoding)? {
        Ending::Orderly => Status::Fine,
        // The protocol asks for 1.
        Ending::Abrupt => Status::FaultyScripts,
    })
}
