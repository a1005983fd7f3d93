//! Finds letters that were read in the wrong encoding.

use std::ops::Range;

use encoding_rs::{MACINTOSH, WINDOWS_1252};

const MAC: &str = "`macintosh`, as Excel on a Mac saves it";
const DOS: &str = "that of MS-DOS, which Loiter cannot read";
const HUNGARIAN: &str = "`windows-1250`, if it is Hungarian";

/// Letters of Windows-1252 that stand for others in another code page; the letters beside which no
/// Western language has them; and that code page.
const STRANGERS: [(&str, &str, &str); 4] = [
    ("õÕ", "áéíóú", HUNGARIAN),
    ("ûÛ", "áíóú", HUNGARIAN),
    ("ðþÐÞ", "äõ", "`windows-1257`, if it is Estonian"),
    ("ðþÐÞ", "üç", "`windows-1257` if it is Estonian, or `windows-1254` if it is Turkish"),
];

/// A garbled letter in a text whose encoding is known, and what it once was.
pub(crate) fn garbled_letter(text: &str) -> Option<(Range<usize>, String)> {
    if text.is_ascii() { None } else { from_utf_8(text).or_else(|| from_a_mac(text)) }
}

/// What is out of place in a file that was taken for Windows-1252. It may be stricter than
/// [`garbled_letter`], since the writer can overrule it by naming the encoding.
pub(crate) struct Misfits(Vec<(&'static str, &'static str)>);

impl Misfits {
    pub fn among(file: &str) -> Self {
        let strangers = STRANGERS
            .iter()
            .filter(|(_, beside, _)| beside.chars().any(|letter| file.contains(letter)));
        Self(strangers.map(|&(letters, _, page)| (letters, page)).collect())
    }

    /// The first such letter, and the code page that would explain it.
    pub fn first_in(&self, text: &str) -> Option<(Range<usize>, &'static str)> {
        let found = unusual_letters(text).find_map(|(at, letter, before, after)| {
            let stranger = self.0.iter().find(|(letters, _)| letters.contains(letter));
            let is_portuguese = "õÕ".contains(letter) && after.starts_with(['e', 'E']);
            let follows = before.ends_with(char::is_lowercase) && !before.ends_with("\\n");
            let page = match stranger {
                _ if is_out_of_place(letter, before, after) => MAC,
                Some((_, page)) if !is_portuguese => page,
                // No word ends in an opening quote, nor any Portuguese or Estonian one in `õ`.
                _ if follows && "‚„".contains(letter) => DOS,
                _ if follows && letter == 'õ' && !after.starts_with(char::is_alphabetic) => {
                    HUNGARIAN
                }
                _ => return None,
            };
            Some((at, page))
        });
        from_utf_8(text).map(|(at, _)| (at, "a mixture, with this part in UTF-8")).or(found)
    }
}

/// Whether no Western word has this sign here. A Mac keeps its letters where Windows has signs and
/// capitals.
fn is_out_of_place(letter: char, before: &str, after: &str) -> bool {
    let (follows, leads) =
        (before.ends_with(char::is_alphabetic), after.starts_with(char::is_alphabetic));
    // The `n` of `\n` is no letter.
    let follows_small = before.ends_with(char::is_lowercase) && !before.ends_with("\\n");
    let is_consonant =
        |letter: char| letter.is_ascii_alphabetic() && !"aeiouyAEIOUY".contains(letter);
    match letter {
        '\u{80}'..='\u{9f}' | 'ˆ' | '˜' => true,
        'ƒ' | '‡' | '‰' => follows || leads,
        '†' | '‹' | '›' | '•' | '™' | '§' | '¾' | '¿' | '‚' | '„' | '€' => {
            follows && leads && !before.ends_with("\\n")
        }
        'š' | 'ž' => before.ends_with(is_consonant) && after.starts_with(is_consonant),
        'Ð' if !follows && !leads => true,
        // As in `adi—s` for `adiós`.
        '—' => {
            follows_small
                && after.strip_prefix(['n', 's']).is_some_and(|rest| {
                    !rest.starts_with(|next: char| next.is_alphabetic() || "-—…".contains(next))
                })
        }
        'Ž' | 'Š' | 'Œ' | 'Ÿ' | 'Õ' | 'Ñ' => {
            follows_small || (follows && after.starts_with(char::is_lowercase))
        }
        'Ò' => {
            !follows
                && after.starts_with(char::is_uppercase)
                && after.chars().nth(1).is_some_and(char::is_lowercase)
        }
        // A name such as `vaÉcole` goes on after its capital.
        _ => letter.is_uppercase() && follows_small && !leads,
    }
}

/// Finds a Mac's text that was taken for Windows-1252, such as `cafŽ` for `café`.
fn from_a_mac(text: &str) -> Option<(Range<usize>, String)> {
    let (at, ..) = unusual_letters(text).find(|&(_, letter, before, after)| {
        let ends_a_word = !after.starts_with(|next: char| next.is_alphanumeric() || next == '_');
        let follows_small =
            before.chars().rev().take(2).filter(char::is_ascii_lowercase).count() == 2;
        "\u{81}\u{8d}\u{8f}\u{90}\u{9d}".contains(letter)
            || (letter == 'Ž' && follows_small && ends_a_word)
    })?;
    let bytes = WINDOWS_1252.encode(&text[at.clone()]).0;
    Some((at, MACINTOSH.decode(&bytes).0.into_owned()))
}

/// Each letter that is not ASCII: its place, itself, and the text before and after it.
fn unusual_letters(text: &str) -> impl Iterator<Item = (Range<usize>, char, &str, &str)> {
    text.char_indices().filter(|(_, letter)| !letter.is_ascii()).map(|(start, letter)| {
        let end = start + letter.len_utf8();
        (start..end, letter, &text[..start], &text[end..])
    })
}

/// Finds UTF-8 that was taken for Windows-1252, such as `Ã©` for `é`.
fn from_utf_8(text: &str) -> Option<(Range<usize>, String)> {
    let mut suspects = text.match_indices(['Ã', 'Â', 'â']).map(|(start, first)| {
        let length =
            text[start..].chars().take(if first == "â" { 3 } else { 2 }).map(char::len_utf8);
        start..start + length.sum::<usize>()
    });
    suspects.find_map(|suspect| {
        let letters = &text[suspect.clone()];
        // A word in capitals may really end so, before a closing quote or the like.
        let ends_a_word = text[..suspect.start].ends_with(char::is_uppercase)
            && letters.ends_with(['»', '”', '“', '’', '…', '–', '—', '\u{a0}']);
        let (bytes, _, is_lossy) = WINDOWS_1252.encode(letters);
        let meant = str::from_utf8(&bytes).ok().filter(|_| !is_lossy && !ends_a_word)?;
        Some((suspect, meant.to_owned()))
    })
}
