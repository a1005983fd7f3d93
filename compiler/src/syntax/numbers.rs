//! Numbers as spreadsheets write them.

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

fn are_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
