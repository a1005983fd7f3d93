//! Finds placeholders that the formatter would leave as they are, against the writer's wish.

use loiter_formatter::message::{is_plural, named_braces, parse};

use super::Review;
use crate::cell::Spot;
use crate::diagnostic::{Code, Diagnostic, closest};
use crate::ir::Line;
use crate::spelling::folded;

pub(super) fn check(review: &mut Review) {
    for line in review.script.lines.iter().filter(|line| line.text.contains('{')) {
        let known: Vec<&str> =
            line.variables[..line.arity].iter().map(|it| &*it.name).chain(["Me"]).collect();
        let is_variable = |name: &str| known.iter().any(|it| folded(it) == folded(name));
        let broken = parse(&line.text, &is_variable).1.map(|mistake| {
            let message = format!("this placeholder is shown as it is written, because {}", mistake.cause);
            Diagnostic::new(Code::BadPlaceholder, spot_of(line, mistake.span.start, mistake.span.len()), message)
                .hint("Write, say, `{Guest}`, `{Sum, plural, one {a coin} other {# coins}}` or `{Guest, select, female {she} other {they}}`.")
        });
        let mut misspelt = named_braces(&line.text)
            .take(256)
            .filter(|it| !(is_variable(it.1) && it.1.starts_with(char::is_uppercase)));
        if let Some(finding) =
            misspelt.find_map(|found| describe_misspelt(line, found, &known)).or(broken)
        {
            review.report(None, finding);
        }
    }
}

/// Other braces are taken to be the game's own.
fn describe_misspelt(
    line: &Line,
    (at, name, style): (usize, &str, Option<&str>),
    known: &[&str],
) -> Option<Diagnostic> {
    // In `one {coin}` or `female {Madam}`, the braces hold a branch.
    let before = line.text[..at].trim_end().strip_suffix('{')?;
    let is_a_branch =
        before.matches('{').count().saturating_sub(before.matches('}').count()) % 2 == 1;
    let (is_capital, chooses) = (
        name.starts_with(char::is_uppercase),
        style.is_some_and(|it| is_plural(it) || it == "select"),
    );
    let near = |it: &&&str| {
        folded(it) == folded(name) || (is_capital && it.len() > 2 && closest(name, [it]).is_some())
    };
    let hint = match known.iter().find(near) {
        _ if is_a_branch => return None,
        Some(meant) => format!("Did you mean `{meant}`?"),
        None if line.variables.iter().any(|variable| variable.name == name) => {
            format!("`{name}` is only in the condition. Make it an argument of the group.")
        }
        None if is_capital && chooses => format!("Add it to the group, as in `debt({name})`."),
        None => return None,
    };
    let message =
        format!("`{name}` is not a variable of this line's group, so it is not filled in");
    Some(Diagnostic::new(Code::BadPlaceholder, spot_of(line, at, name.len()), message).hint(hint))
}

/// Quotes and indents shift a place in the words, so it is found again in the cell.
fn spot_of(line: &Line, at: usize, length: usize) -> Spot {
    let wanted = &line.text[at..at + length];
    match line.cell.text.match_indices(wanted).nth(line.text[..at].matches(wanted).count()) {
        Some((start, _)) => line.cell.spot((start..start + length).into()),
        None => line.cell.whole(),
    }
}
