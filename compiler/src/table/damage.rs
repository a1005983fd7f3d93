//! Finds cells that no longer hold what the writer typed.

use std::sync::Arc;

use super::Column;
use crate::cell::{Cell, Flaw};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::garbled::garbled_letter;
use crate::limits;

/// Error values as spreadsheets write them to CSV, in the most used languages.
pub(crate) const ERROR_VALUES: &str = "#NAME? #REF! #VALUE! #DIV/0! #N/A #NULL! #NUM! #SPILL! #CALC! #ERROR! \
    #FIELD! #BLOCKED! #CONNECT! #UNKNOWN! #WERT! #BEZUG! #ZAHL! #NV #NOM? #VALEUR! #NOMBRE! #¿NOMBRE? \
    #¡VALOR! #¡REF! #¡DIV/0! #¡NUM! #N/D #NOME? #VALORE! #RIF! #VALOR! #NÚM! #NAAM? #WAARDE! #VERW! \
    #DEEL/0! #NAZWA? #ARG! #ADR! #NAMN? #NAVN? #NIMI? #NÁZEV? #NÉV? #AD? #ИМЯ? #ЗНАЧ! #ССЫЛКА! #ДЕЛ/0! #Н/Д";

const AS_TEXT: &str = "Format the cell as Text, then type its content again.";

pub(super) fn is_error_value(cell: &Cell) -> bool {
    let is_code = |code: &str| code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_digit());
    cell.flaw == Some(Flaw::ErrorValue)
        || (cell.text.starts_with('#') && ERROR_VALUES.split(' ').any(|value| value == cell.text))
        || cell.text.strip_prefix("Err:").is_some_and(is_code)
}

pub(crate) fn inspect(column: Column, cell: &Arc<Cell>) -> Fallible<()> {
    let error = |code, message: String| Diagnostic::new(code, cell.whole(), message);
    let text = &cell.text;
    if let Some(error) = cut_short(cell).or_else(|| struck_through(cell)) {
        return Err(error);
    }
    if is_error_value(cell) {
        return Err(error(Code::SpreadsheetError, format!("this cell holds the spreadsheet's error `{text}`"))
            .hint("The spreadsheet took it for a formula, as it does if a cell starts with `=`, `+` or `-`.")
            .hint(AS_TEXT));
    }
    if cell.flaw == Some(Flaw::UnsavedFormula) {
        return Err(error(Code::UnsavedFormula, "this formula was saved without its result".into())
            .hint("Have the spreadsheet work out all formulas again, and then save: Ctrl+Shift+F9 in LibreOffice, Ctrl+Alt+F9 in Excel. Or type the value itself.")
            .hint("Saving alone is not enough, since LibreOffice keeps the 0 that stands in for the result."));
    }
    if cell.flaw == Some(Flaw::Value) && column == Column::Text {
        let message = format!("the spreadsheet turned these words into the value `{text}`");
        return Err(error(Code::BadValue, message).hint(AS_TEXT));
    }
    // One time alone under `DURING` gets an error of its own.
    let in_table = cell.column.is_some() && column != Column::During;
    if cell.flaw == Some(Flaw::Date)
        || (in_table && !matches!(column, Column::Rule | Column::Text) && looks_like_a_date(text))
    {
        return Err(error(
            Code::DateCell,
            "the spreadsheet turned this cell into a date or a time".into(),
        )
        .hint("That happens to entries such as `1/2`, `1-2` and `1:30`.")
        .hint(AS_TEXT));
    }
    if let Some((at, lost)) =
        text.char_indices().find(|(_, letter)| matches!(letter, '\u{fffd}' | '\0'))
    {
        let spot = cell.spot((at..at + lost.len_utf8()).into());
        return Err(Diagnostic::new(Code::BadEncoding, spot, "this character cannot be read in the file's encoding")
            .hint("Save the file as UTF-8 (in a spreadsheet: \"CSV UTF-8\"), and see that the cell is still right."));
    }
    if let Some((garbled, meant)) = garbled_letter(text) {
        let message = format!("`{}` seems to be a garbled `{meant}`", &text[garbled.clone()]);
        return Err(Diagnostic::new(Code::BadEncoding, cell.spot(garbled.into()), message)
            .hint("The file was once opened in the wrong encoding, and saved so. Type the character again."));
    }
    if text.len() > limits::CELL_BYTES {
        return Err(error(
            Code::OverLimit,
            format!("this cell is longer than {} MiB", limits::CELL_BYTES >> 20),
        ));
    }
    Ok(())
}

pub(super) fn struck_through(cell: &Arc<Cell>) -> Option<Diagnostic> {
    (cell.flaw == Some(Flaw::Struck)).then(|| {
        Diagnostic::new(Code::StruckThrough, cell.whole(), "this cell has text that is struck through, which would count like any other")
            .hint("Delete that text, or take the line off it. To keep a whole row out of play, start it with `#`.")
    })
}

/// The error for a cell that a delimiter without quotes seems to have cut in two.
pub(crate) fn cut_short(cell: &Arc<Cell>) -> Option<Diagnostic> {
    let Some(Flaw::CutShort(delimiter)) = cell.flaw else { return None };
    let sign = match delimiter {
        b',' => "comma",
        b';' => "semicolon",
        b'\t' => "tab",
        _ => "`|`",
    };
    let message =
        format!("a {sign} seems to cut this cell short, and to put the rest in the next column");
    Some(
        Diagnostic::new(Code::Syntax, cell.whole(), message)
            .hint(format!(
                "If the {sign} is part of the cell, put \"quotes\" around the whole cell."
            ))
            .hint("If the cell does end here, put the quotes around this much of it."),
    )
}

/// In a CSV, `01/02/2026` and `2026-01-02` would otherwise pass for sums.
fn looks_like_a_date(text: &str) -> bool {
    const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec mrz mär mai okt dez janv \
        févr mars avr juin juil août sept déc ene abr ago dic gen mag giu lug set ott fev out mrt mei";
    const LONGEST: usize = 32;
    if text.len() > LONGEST || !text.contains(|letter: char| letter.is_ascii_digit()) {
        return false;
    }
    let number = |part: &str, digits: std::ops::RangeInclusive<usize>| {
        digits.contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit())
    };
    let small =
        |part: &str| number(part, 1..=2) && part.parse().is_ok_and(|n: u8| (1..=31).contains(&n));
    let year = |part: &str| number(part, 4..=4) && ("1899".."2100").contains(&part);
    let month = |part: &str| MONTHS.split(' ').any(|month| month == part.to_lowercase());
    // Nobody writes a sum with a zero in front of a number.
    let padded = |part: &str| small(part) && part.starts_with('0');
    let date =
        if text.contains(':') { text.split([' ', 'T']).next().unwrap_or(text) } else { text };
    let is_date = |separator: &str| match date.split(separator).collect::<Vec<_>>()[..] {
        [a, b, c] if year(a) => small(b) && small(c),
        [a, b, c] => {
            let is_no_sum = separator != "-" || month(b) || padded(a) || padded(b);
            small(a) && (small(b) || month(b)) && (year(c) || (is_no_sum && number(c, 2..=2)))
        }
        [a, b] if small(a) && small(b) => separator != "." && (padded(a) || padded(b)),
        // `10-out` may well be a sum with a counter in it.
        [a, b] => {
            separator != "/"
                && ((small(a) && month(b) && (padded(a) || b.starts_with(char::is_uppercase)))
                    || (month(a) && a.starts_with(char::is_uppercase) && number(b, 2..=2)))
        }
        _ => false,
    };
    // `8:00 - 17:00` and `8:00 < .time` only begin with one.
    let is_alone =
        text[date.len()..].chars().all(|letter| letter.is_alphabetic() || ". ".contains(letter));
    let is_time = is_alone && date.contains(':') && date.split(':').all(|part| number(part, 1..=2));
    let is_east_asian = date.strip_suffix(['日', '月']).is_some_and(|date| {
        date.contains(['年', '月']) && date.split(['年', '月']).all(|part| number(part, 1..=4))
    });
    is_time || is_east_asian || ["/", "-", ".", ". ", " "].into_iter().any(is_date)
}

#[cfg(test)]
mod tests {
    use super::looks_like_a_date;

    #[test]
    fn dates_are_told_from_sums() {
        for date in [
            "01/02/2026",
            "1/2/26",
            "2026-01-02",
            "2.1.2026",
            "02-Jan",
            "Jan-02",
            "1:30",
            "01:30:00 AM",
        ] {
            assert!(looks_like_a_date(date), "{date}");
        }
        for sum in [
            "1/2",
            "10-4-3",
            "1 / 2 / 2026",
            "1.5",
            "120/60/2",
            "say(\"1:30\")",
            "5 * .minute",
            "1.05",
            "set-1",
            "out-10",
            "10-out",
            "8:00 < .time",
        ] {
            assert!(!looks_like_a_date(sum), "{sum}");
        }
    }
}
