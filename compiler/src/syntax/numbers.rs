//! Numbers and times as spreadsheets write them.

use crate::cell::trim;

/// The digits on each side of the comma, if the text is such as `1,5`, `-1,5` or `1,5 %`.
pub(crate) fn decimal_comma(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix(['-', '–', '−']).unwrap_or(text);
    let (whole, fraction) = trim(text.strip_suffix('%').unwrap_or(text)).split_once(',')?;
    (are_digits(whole) && are_digits(fraction)).then_some((whole, fraction))
}

/// Whether the mark between these could be one that groups thousands.
pub(crate) fn could_be_thousands(before: &str, after: &str) -> bool {
    (1..=3).contains(&before.len())
        && !before.starts_with('0')
        && after.len() == 3
        && are_digits(after)
}

/// Moves the point where dividing would round twice, so that `7%` is the very same as `0.07`.
pub(super) fn hundredth(number: f64) -> f64 {
    format!("{number}e-2").parse().unwrap_or(number / 100.0)
}

/// The hour that a text such as `8:30` stands for, from 0 to 24. On failure, what is wrong.
pub fn time_of_day(text: &str) -> Result<f64, String> {
    let wrong = |why: &str| Err(format!("`{text}` is not a time of day: {why}"));
    let parts: Vec<&str> = text.split(':').collect();
    let is_formed = (2..=3).contains(&parts.len())
        && parts.iter().all(|part| are_digits(part))
        && parts[1..].iter().all(|part| part.len() == 2);
    if !is_formed {
        return wrong("it takes the form 8:00 or 17:30");
    }
    let number =
        |at: usize| -> f64 { parts.get(at).and_then(|part| part.parse().ok()).unwrap_or(0.0) };
    let hour = (number(0) * 3600.0 + number(1) * 60.0 + number(2)) / 3600.0;
    if number(1).max(number(2)) >= 60.0 {
        wrong("minutes and seconds go up to 59")
    } else if hour > 24.0 {
        wrong("a day ends at 24:00")
    } else {
        Ok(hour)
    }
}

fn are_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
