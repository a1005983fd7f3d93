//! Tells dates from numbers in an .xls workbook, where only their format does.

/// Whether a number format has a day, month, year, hour or second outside its literal text.
pub(super) fn shows_a_date(format: &str) -> bool {
    let format = format.to_ascii_lowercase();
    let mut letters = format.chars();
    while let Some(letter) = letters.next() {
        match letter {
            'd' | 'm' | 'y' | 'h' | 's' => return true,
            '\\' | '_' | '*' => _ = letters.next(),
            '"' => _ = letters.find(|&letter| letter == '"'),
            // `[h]` counts hours, but `[red]` is a colour.
            '[' => {
                let inside = letters.by_ref().take_while(|&letter| letter != ']');
                if inside.filter(|letter| !"hms".contains(*letter)).count() == 0 {
                    return true;
                }
            }
            _ => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::shows_a_date;

    #[test]
    fn formats_of_dates_are_told_from_those_of_numbers() {
        for date in ["DD/MM/YY", "[$-409]mmm\\-yy", "[h]", "mm:ss.0"] {
            assert!(shows_a_date(date), "{date}");
        }
        for number in ["General", "0.0\" seconds\"", "0\\s", "[Red]0.00", "0.00E+00", "0_s", "@"] {
            assert!(!shows_a_date(number), "{number}");
        }
    }
}
