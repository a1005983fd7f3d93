//! Guesses what a writer meant by something that does not parse.

use super::lexer::Kind;

/// What AutoCorrect replaces with this sign.
pub(super) fn before_autocorrect(sign: &str) -> Option<&'static str> {
    let replacements = [("©", "(C)"), ("®", "(R)"), ("€", "(E)"), ("™", "(TM)")];
    replacements.into_iter().find(|pair| pair.0 == sign).map(|pair| pair.1)
}

/// What a writer who typed `found` after `before` is likely to have meant.
pub(super) fn advice(before: &str, found: &str, kind: Kind) -> Option<&'static str> {
    let is_after_a_number = before.starts_with(|first: char| first.is_ascii_digit());
    Some(match found.to_ascii_lowercase().as_str() {
        _ if before.eq_ignore_ascii_case("not") => "Write `!` for \"not\".",
        "and" | "&&" => "Write `&` for \"and\".",
        "or" | "||" => "Write `|` for \"or\".",
        "==" | ":=" => "Write a single `=`.",
        "<>" => "Write `!=` for \"is not\".",
        "=<" | "=>" => "Write `<=` or `>=`.",
        "++" | "*=" | "/=" => "A counter is changed with `=`, `+=` or `-=`.",
        "+=" | "-=" => "Counters are changed under `ADD` or `ADD_DEFERRED`.",
        "'" | "‘" | "’" | "‚" | "«" | "»" | "「" | "」" => "Text goes in double quotes.",
        "[" | "]" | "{" | "}" | "（" | "）" => {
            "Only plain round brackets are used inside a cell."
        }
        "#" => "A note goes in a `COMMENT` column, or on a row of its own that starts with `#`.",
        ")" => "It may be that there is one `)` too many, or that something is missing before it.",
        "…" => "Write two dots for a range, as in `30..60`.",
        "am" | "pm" | "a" | "p" if is_after_a_number => {
            "Times go from `0:00` to `24:00`, so write `17:00` for 5 pm."
        }
        "to" | "till" | "until" if is_after_a_number => {
            "Write `8:00-17:00` under `DURING`, and `30..60` for a time drawn between two."
        }
        "—" => "Write `-` for a minus.",
        _ if found.starts_with(|letter| ('！'..='～').contains(&letter)) && kind != Kind::Name => {
            "This is a full-width character. Type it again with the input method switched off."
        }
        _ if kind == Kind::Name => {
            "A name has no spaces: write `take_order`. Text goes in double quotes."
        }
        _ => return None,
    })
}
