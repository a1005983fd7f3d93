//! Workflow commands, which GitHub Actions shows as annotations.

use loiter_compiler::Diagnostic;

use super::repository::Name;

/// GitHub shows only ten annotations of a severity. Of the rest it logs nothing but the message, which
/// therefore has the place and the code too.
pub fn github(diagnostic: &Diagnostic) -> String {
    let (place, code) = (diagnostic.place(), diagnostic.code().as_str());
    let file = Name::of(place.file());
    let mut lines = vec![format!("{}: {} [{code}]", file.with(place), diagnostic.message())];
    lines.extend(diagnostic.hints().map(str::to_owned));
    let related = diagnostic.related();
    lines.extend(related.map(|(at, note)| format!("{}: {note}", Name::of(at.file()).with(at))));
    workflow_command(
        diagnostic.severity().as_str(),
        Some((&file, place.line())),
        code,
        &lines.join("\n"),
    )
}

pub fn workflow_command(
    level: &str,
    place: Option<(&Name, u32)>,
    title: &str,
    message: &str,
) -> String {
    let path = |file: &Name| escaped(&file.path).replace(':', "%3A").replace(',', "%2C");
    let place =
        place.map(|(file, line)| format!("file={},line={line},", path(file))).unwrap_or_default();
    format!("::{level} {place}title={title}::{}", escaped(message))
}

fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
