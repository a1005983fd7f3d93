//! Which spellings are the same name.

use loiter_runtime::Name;
use loiter_runtime::bytecode::fold_case;
use unicode_normalization::UnicodeNormalization;

/// What is left of a name when letter case and the ways of storing an accent no longer count.
pub fn folded(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { fold_case(&composed(name)).collect() }
}

/// The id of a name, however its accents are stored.
pub fn id_of(name: &str) -> Name {
    Name::new(&composed(name))
}

/// Whether two spellings with one id differ only as capitals do from small letters. `STRASSE` is
/// `straße` in capitals, but `masse` is not `maße`, nor `sinir` `sınır`.
pub(crate) fn is_one_name(one: &str, other: &str) -> bool {
    // Each letter once for every letter that it is folded to, so that the two line up.
    fn spread(name: &str) -> impl Iterator<Item = char> {
        let letters = name.nfc().map(|letter| if letter == 'ς' { 'σ' } else { letter });
        letters
            .flat_map(|letter| std::iter::repeat_n(letter, fold_case(&letter.to_string()).count()))
    }
    let is_form_of = |a: char, b: char| {
        a.to_uppercase().chain(a.to_lowercase()).chain(a.nfkc()).any(|form| form == b)
    };
    (one.is_ascii() && other.is_ascii())
        || spread(one)
            .zip(spread(other))
            .all(|(a, b)| a == b || is_form_of(a, b) || is_form_of(b, a))
}

pub(crate) fn composed(name: &str) -> String {
    name.nfc().collect()
}
