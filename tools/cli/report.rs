//! Tells the user of mistakes on standard error, and of results on standard output.

use std::io::{self, IsTerminal, Write};

use loiter_compiler::tooling::{counted, printable};
use loiter_compiler::{Code, Diagnostic, Severity};
use loiter_project::Loaded;

use crate::Status;

/// Nobody reads more than this many in full. The rest get a line each.
const MOST_DRAWN: usize = 200;

/// Standard output, for a command whose status must be true even if nobody reads to the end.
///
/// Once the reader has gone, as `head` does, the rest is dropped without an error.
pub struct Stdout {
    out: io::BufWriter<io::Stdout>,
    is_closed: bool,
}

/// It is buffered, so flush it to hear of a full disk.
pub fn stdout() -> Stdout {
    Stdout { out: io::BufWriter::new(io::stdout()), is_closed: false }
}

/// Prints a whole result.
pub fn print(bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let mut out = stdout();
    out.write_all(bytes.as_ref())?;
    out.flush()
}

impl Stdout {
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    fn forgive(&mut self, outcome: io::Result<()>) -> io::Result<()> {
        self.is_closed = outcome.as_ref().is_err_and(|it| it.kind() == io::ErrorKind::BrokenPipe);
        if self.is_closed { Ok(()) } else { outcome }
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_closed {
            let outcome = self.out.write_all(bytes);
            self.forgive(outcome)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.is_closed {
            return Ok(());
        }
        let outcome = self.out.flush();
        self.forgive(outcome)
    }
}

/// Prints the diagnostics, and gives the status that they call for.
pub fn diagnostics(diagnostics: &[Diagnostic]) -> Status {
    let mut stderr = io::BufWriter::new(io::stderr().lock());
    // There is nowhere left to report a failure to report.
    _ = draw(&mut stderr, diagnostics, wants_colour(&io::stderr())).and_then(|()| stderr.flush());
    status_of(diagnostics)
}

/// Prints what loading had to say. On failure, gives the status to end with.
pub fn loaded<T>(loaded: Loaded<T>) -> Result<T, Status> {
    loaded.remarks.iter().for_each(note);
    let status = diagnostics(&loaded.diagnostics);
    loaded.content.ok_or(status.max(Status::FaultyScripts))
}

pub fn note(text: impl AsRef<str>) {
    remark(&format!("note: {}", text.as_ref()));
}

pub fn remark(text: &str) {
    _ = writeln!(io::stderr(), "{}", printable(text));
}

pub fn draw(out: &mut impl Write, diagnostics: &[Diagnostic], colour: bool) -> io::Result<()> {
    for (position, diagnostic) in diagnostics.iter().enumerate() {
        let text = if position < MOST_DRAWN {
            diagnostic.render(colour)
        } else {
            printable(&diagnostic.to_string())
        };
        writeln!(out, "{text}")?;
    }
    let errors =
        diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error).count();
    let totals = [(errors, "error"), (diagnostics.len() - errors, "warning")];
    let totals: Vec<String> = totals
        .into_iter()
        .filter(|total| total.0 > 0)
        .map(|(count, what)| counted(count, what))
        .collect();
    if totals.is_empty() { Ok(()) } else { writeln!(out, "{}.", totals.join(" and ")) }
}

pub fn status_of(diagnostics: &[Diagnostic]) -> Status {
    let status = |diagnostic: &Diagnostic| match diagnostic.severity() {
        _ if diagnostic.code() == Code::UnreadableFile => Status::WrongCall,
        Severity::Error => Status::FaultyScripts,
        _ => Status::Fine,
    };
    diagnostics.iter().map(status).max().unwrap_or(Status::Fine)
}

pub fn wants_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
