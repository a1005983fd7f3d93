//! Placeholders that begin with a sign: `%s`, `%2$d`, `%(name)s`, `%1`, `%NAME%` and `$name`.

use std::collections::{BTreeMap, BTreeSet};

use logos::Logos;

#[derive(Logos)]
enum Token {
    /// Filled in by its turn or its number, as C's `printf` does.
    #[regex(r"%([1-9]\$)?[-+0]?[0-9]{0,2}(\.[0-9])?l{0,2}[sdifuxX@]")]
    Printed,
    #[regex(r"%\([A-Za-z0-9_]+\)[sdf]|%[A-Z]{2}%|%[A-Za-z_][A-Za-z0-9_]{2,}%|%[1-9]")]
    #[regex(r"\$[A-Za-z_][A-Za-z0-9_]*")]
    Named,
    /// A percent sign that is written twice, or that goes with a number.
    #[regex(r"%%|[0-9]%|%[0-9][0-9]+")]
    Percent,
}

#[derive(Default)]
struct Placeholders<'a> {
    /// How many values it takes of each letter.
    printed: BTreeMap<char, usize>,
    named: BTreeSet<&'a str>,
}

/// Without `counts_matter`, it is enough that each kind is there.
pub(super) fn fault(source: &str, translation: &str, counts_matter: bool) -> Option<String> {
    let [ours, theirs] = [source, translation].map(|text| placeholders(text, counts_matter));
    if let Some(lost) = ours.named.difference(&theirs.named).next() {
        return Some(format!("`{lost}` is missing"));
    }
    let surplus = |more: &Placeholders, fewer: &Placeholders| {
        let mut letters = more.printed.iter();
        letters.find(|&(letter, count)| fewer.printed.get(letter) < Some(count)).map(|it| *it.0)
    };
    if let Some(letter) = surplus(&ours, &theirs) {
        return Some(format!("`%{letter}` is missing"));
    }
    // Where the source has none, the game fills in nothing, and a percent sign is just that.
    let extra = surplus(&theirs, &ours).filter(|_| !ours.printed.is_empty())?;
    Some(format!("it has one `%{extra}` too many"))
}

fn placeholders(text: &str, counts_matter: bool) -> Placeholders<'_> {
    let (mut found, mut numbered) = (Placeholders::default(), BTreeSet::new());
    for (token, span) in Token::lexer(text).spanned() {
        let is_in_a_word = text[..span.start].ends_with(|it: char| it.is_ascii_uppercase());
        let written = &text[span];
        match token {
            Ok(Token::Printed) if !written.contains('$') || numbered.insert(written) => {
                let count =
                    found.printed.entry(written.chars().next_back().unwrap_or('s')).or_default();
                *count = if counts_matter { *count + 1 } else { 1 };
            }
            Ok(Token::Named) if !is_in_a_word => _ = found.named.insert(written),
            Ok(Token::Printed | Token::Named | Token::Percent) | Err(()) => {}
        }
    }
    found
}
