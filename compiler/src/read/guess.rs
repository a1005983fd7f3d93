//! What to do with a text file that does not say how it is encoded: the detector's guess is taken
//! only for two code pages, and only if no cell comes out garbled.

use std::path::Path;

use super::encoding::{Encoding, USUAL};
use super::sheet::Sheet;
use crate::cell::{Origin, Spot};
use crate::diagnostic::{Code, Diagnostic};
use crate::garbled::Misfits;

const SAVE_AS_UTF_8: &str =
    "To be rid of the doubt, save the file as UTF-8 (in a spreadsheet: \"CSV UTF-8\").";

/// The text of a file, and how sure it is.
pub(super) struct Decoded {
    pub text: String,
    pub basis: Basis,
}

pub(super) enum Basis {
    Known,
    Guessed(Encoding),
    /// The text is in this encoding, but only to show the writer where the trouble is.
    Refused(Encoding),
}

/// The text of a file, to be shown. Where its encoding is in doubt, the letters in doubt are U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    Decoded::new(bytes, None).for_showing(bytes)
}

impl Decoded {
    pub fn new(bytes: &[u8], stated: Option<Encoding>) -> Self {
        if let Some(known) = Encoding::known(bytes, stated) {
            return Self { text: known.decode(bytes), basis: Basis::Known };
        }
        let guess = Encoding::guessed(bytes);
        let text = guess.decode(bytes);
        // Code pages share letters, so German reads the same under several of the detector's names.
        let guess = if text == Encoding::WESTERN.decode(bytes) { Encoding::WESTERN } else { guess };
        let is_trusted = guess == Encoding::JAPANESE
            || (guess == Encoding::WESTERN && Misfits::among(&text).first_in(&text).is_none());
        Self { text, basis: if is_trusted { Basis::Guessed(guess) } else { Basis::Refused(guess) } }
    }

    pub fn for_showing(self, bytes: &[u8]) -> String {
        match self.basis {
            Basis::Known | Basis::Guessed(_) => self.text,
            Basis::Refused(_) => Encoding::UTF_8.decode(bytes),
        }
    }

    /// What to tell the user, if the file was read on a guess.
    pub fn note(&self, path: &Path) -> Option<String> {
        let Basis::Guessed(guess) = self.basis else { return None };
        Some(format!(
            "{} is not UTF-8, and was read as {guess} on a guess. If its letters come out wrong, \
             name its code page with `--encoding`, or save it as UTF-8.",
            path.display()
        ))
    }
}

/// The errors for a file whose guess was refused. There is at least one. `cells_of` cuts a text
/// into the file's cells.
pub(super) fn refusals(
    path: &Path,
    bytes: &[u8],
    guess: Encoding,
    cells_of: impl Fn(&str) -> Option<Sheet>,
) -> Vec<Diagnostic> {
    const MOST_SHOWN: usize = 20;
    let first_odd =
        |encoding, is_odd| first_letter(cells_of(&Encoding::decode(encoding, bytes)), is_odd);
    let error = |spot: Option<Spot>, message: String| {
        let spot = spot.unwrap_or_else(|| Origin::file(path).whole());
        Diagnostic::new(Code::BadEncoding, spot, message)
    };
    if bytes.utf8_chunks().next().is_some_and(|start| !start.valid().is_ascii()) {
        let spot = first_odd(Encoding::UTF_8, |letter| letter == '\u{fffd}');
        let message = "the file begins as UTF-8, but this character is in another encoding";
        return vec![
            error(spot, message.into()).hint("Type it again, and save the file as UTF-8."),
        ];
    }
    if guess != Encoding::WESTERN {
        let [spot, western] =
            [guess, Encoding::WESTERN].map(|each| first_odd(each, |letter| !letter.is_ascii()));
        let message =
            format!("this file is not UTF-8; it may be {guess}, but that guess is too often wrong");
        let other = western.map_or_else(String::new, |spot| {
            format!(
                "The marked character is `{}` in windows-1252, the code page of Western languages.",
                spot.text()
            )
        });
        let advice = format!("If its letters are right so, add `--encoding {guess}`. {other}");
        return vec![error(spot, message).hint(advice).hint(SAVE_AS_UTF_8)];
    }
    let text = guess.decode(bytes);
    let (misfits, sheet) = (Misfits::among(&text), cells_of(&text));
    let garbled = |spot, likely: &str| {
        error(spot, format!("this file is not UTF-8, and comes out garbled as {guess}"))
            .hint(format!("Name its code page with `--encoding`. It is likely to be {likely}."))
            .hint(SAVE_AS_UTF_8)
    };
    let cells = sheet.iter().flat_map(Sheet::rows).flat_map(|(_, cells)| cells);
    let found = cells.filter_map(|cell| {
        let (letter, likely) = misfits.first_in(&cell.text)?;
        Some(garbled(Some(cell.spot(letter.into())), likely))
    });
    let found: Vec<_> = found.take(MOST_SHOWN).collect();
    if found.is_empty() { vec![garbled(None, USUAL)] } else { found }
}

/// The error for a file that is not to be guessed at. `as_utf_8` is what could be read of it.
pub(super) fn unstated(path: &Path, as_utf_8: Option<Sheet>) -> Diagnostic {
    let spot = first_letter(as_utf_8, |letter| letter == '\u{fffd}');
    let message = "this file is not UTF-8, and a translation could be in any code page";
    Diagnostic::new(Code::BadEncoding, spot.unwrap_or_else(|| Origin::file(path).whole()), message)
        .hint(format!("Name it with `--encoding`, such as {USUAL}."))
        .hint(SAVE_AS_UTF_8)
}

/// The error for a file that has the zeros of UTF-16, but not its mark.
pub(super) fn unmarked_utf_16(path: &Path, text: &str) -> Option<Diagnostic> {
    let zeros: Vec<bool> = text.chars().take(4).map(|letter| letter == '\0').collect();
    let order = match zeros[..] {
        [false, true, false, true] => "le",
        [true, false, true, false] => "be",
        _ => return None,
    };
    let message = "this file seems to be UTF-16, but lacks the byte-order mark that would say so";
    Some(
        Diagnostic::new(Code::BadEncoding, Origin::file(path).whole(), message)
            .hint(format!("If it is, add `--encoding utf-16{order}`."))
            .hint(SAVE_AS_UTF_8),
    )
}

fn first_letter(sheet: Option<Sheet>, is_wanted: fn(char) -> bool) -> Option<Spot> {
    sheet?.rows().flat_map(|(_, cells)| cells).find_map(|cell| {
        let (at, letter) = cell.text.match_indices(is_wanted).next()?;
        Some(cell.spot((at..at + letter.len()).into()))
    })
}
