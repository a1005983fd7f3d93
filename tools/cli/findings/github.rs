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
    format!(
        "::{} file={},line={},title={code}::{}",
        diagnostic.severity().as_str(),
        escaped(&file.path).replace(':', "%3A").replace(',', "%2C"),
        place.line(),
        escaped(&lines.join("\n"))
    )
}

fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
