//! Turns any name into an identifier, or a comment, that Rust, C, C++ and C# all accept.

use std::ops::RangeInclusive;

/// C# allows 512, and there must be room for an id.
const LONGEST: usize = 120;

/// Letters that even old compilers know. No sequence of them can be composed further.
const LETTERS: [RangeInclusive<char>; 25] = [
    'A'..='Z',
    'a'..='z',
    'À'..='Ö',
    'Ø'..='ö',
    'ø'..='ı',
    'Ĵ'..='ľ',
    'Ł'..='ň',
    'Ŋ'..='ž',
    'Ș'..='ț',
    'Ά'..='Ά',
    'Έ'..='Ί',
    'Ό'..='Ό',
    'Ύ'..='Ρ',
    'Σ'..='ώ',
    'Ѐ'..='џ',
    'Ґ'..='ґ',
    '\u{5d0}'..='\u{5ea}', // Hebrew
    '\u{621}'..='\u{63a}', // Arabic
    '\u{641}'..='\u{64a}',
    'Ạ'..='ỹ',
    'ぁ'..='ゔ',
    'ァ'..='ヺ',
    'ー'..='ー',
    '一'..='龥',
    '가'..='힣',
];

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    /// `LOOK_AROUND`
    Upper,
    /// `LookAround`
    Pascal,
}

/// Never a keyword, since none of those begins with a capital but Rust's `Self`.
pub fn identifier(name: &str, case: Case) -> String {
    let is_gap = |letter: char| letter.is_ascii() && !letter.is_ascii_alphanumeric();
    let mut identifier = String::new();
    for word in name.split(is_gap).filter(|word| !word.is_empty()) {
        let begins_with_capital = word.starts_with(|letter| capital(letter).is_uppercase());
        if !identifier.is_empty() && (case == Case::Upper || !begins_with_capital) {
            identifier.push('_');
        }
        for (position, letter) in word.chars().enumerate() {
            match (is_safe(letter), case == Case::Upper || position == 0) {
                (false, _) => identifier += &format!("U{:04X}", u32::from(letter)),
                (true, true) => identifier.push(capital(letter)),
                (true, false) => identifier.push(letter),
            }
        }
    }
    match identifier.chars().next() {
        None => return self::identifier("unnamed", case),
        Some('0'..='9') => identifier.insert(0, '_'),
        Some(_) => {}
    }
    identifier.chars().take(LONGEST).collect()
}

/// For a comment: nothing in it can end or extend the line, turn its direction, or pass for markup.
pub fn harmless(name: &str) -> String {
    let shown = |letter: char| {
        if is_safe(letter) || " _-.".contains(letter) {
            letter.to_string()
        } else {
            format!("(U+{:04X})", u32::from(letter))
        }
    };
    name.chars().map(shown).collect()
}

fn is_safe(letter: char) -> bool {
    letter.is_ascii_digit() || LETTERS.iter().any(|range| range.contains(&letter))
}

fn capital(letter: char) -> char {
    let mut capitals = letter.to_uppercase();
    let is_single = capitals.len() == 1;
    capitals.next().filter(|&capital| is_single && is_safe(capital)).unwrap_or(letter)
}
