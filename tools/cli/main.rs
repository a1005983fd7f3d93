//! The `loiter` command: arguments and printing. The work is done by the other crates.

mod build;
mod check;
mod constants;
mod convert;
mod debug;
mod disasm;
mod encoding;
mod explain;
mod findings;
mod lsp;
mod measure;
mod new;
mod output;
mod progress;
mod rehearse;
mod replay;
mod report;
mod run;
mod staging;
mod story;
mod strings;
mod tune;
mod verify;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// Ambient life for games: compile, check and play rule tables for NPCs.
#[derive(Parser)]
#[command(name = "loiter", version, after_help = EXIT_STATUS)]
enum Command {
    /// Make a starter project that runs
    New(new::Arguments),
    /// Play a script or a stage, and tell what happens
    Run(run::Arguments),
    /// Find mistakes without running. Exits with 1 on a warning too
    Check(check::Arguments),
    /// Explain an error or a warning, with a wrong and a right example
    Explain(explain::Arguments),
    /// Explore every run of a small cast, to prove that nothing can go wrong
    Verify(verify::Arguments),
    /// Compile scripts to bytecode, with debug symbols in a file beside it
    Build(build::Arguments),
    /// List what is in a bytecode file
    Disasm(disasm::Arguments),
    /// Turn a script into another format, or print it as text
    Convert(convert::Arguments),
    /// Export lines for translators, and merge their work back
    Strings(strings::Arguments),
    /// Serve an editor as the language server for .rules files
    Lsp(lsp::Arguments),
    /// Play a game's recording again
    Replay(replay::Arguments),
    /// Play many seeds, and report what happened and what never did
    Rehearse(rehearse::Arguments),
    /// Search for the params that meet a stage's targets
    Tune(tune::Arguments),
    /// Write how long actions take in a game's recordings, as a script for the unseen
    Measure(measure::Arguments),
    /// Watch a scene in the browser, and ask why someone is standing still
    Debug(debug::Arguments),
}

const EXIT_STATUS: &str = "Exit status: 0 fine; 1 a fault in the scripts; 2 a wrong call or an unreadable file; 3 verify could not tell.";

/// How a command ended.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Fine = 0,
    FaultyScripts = 1,
    WrongCall = 2,
    Unknown = 3,
    /// What a shell shows for a program that a closed pipe has stopped.
    CutShort = 141,
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Debug(arguments) => debug::debug(&arguments),
        Command::Rehearse(arguments) => rehearse::rehearse(&arguments),
        Command::Tune(arguments) => tune::tune(&arguments),
        Command::Measure(arguments) => measure::measure(&arguments),
        Command::Replay(arguments) => replay::replay(&arguments),
        Command::Lsp(arguments) => lsp::lsp(&arguments),
        Command::Strings(arguments) => strings::strings(&arguments),
        Command::New(arguments) => new::new(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Check(arguments) => check::check(&arguments),
        Command::Explain(arguments) => explain::explain(&arguments),
        Command::Verify(arguments) => verify::verify(&arguments),
        Command::Build(arguments) => build::build(&arguments),
        Command::Disasm(arguments) => disasm::disasm(&arguments),
        Command::Convert(arguments) => convert::convert(&arguments),
    };
    let status = outcome.unwrap_or_else(|error| {
        // Whoever was reading has seen enough, as `head` has, and the outcome is not known.
        if error.kind() == io::ErrorKind::BrokenPipe {
            return Status::CutShort;
        }
        report::remark(&format!("error: {error}"));
        Status::WrongCall
    });
    ExitCode::from(status as u8)
}
