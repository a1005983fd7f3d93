//! From bytes to text.

use std::fmt;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{
    ISO_2022_JP, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252, X_USER_DEFINED,
};

/// A code page, in which to read text files that are not UTF-8 and have no byte-order mark.
///
/// ```
/// let encoding: loiter_compiler::Encoding = "cp1250".parse().unwrap();
/// assert_eq!(encoding.to_string(), "windows-1250");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

/// The error for a name that is not that of an [`Encoding`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownEncoding(String);

/// The code pages that people are most likely to need.
pub(super) const USUAL: &str = "`windows-1252` (Western), `windows-1250` (Central European), \
    `windows-1251` (Cyrillic), `windows-1257` (Baltic), `macintosh` (Excel on a Mac) or `shift-jis`";

impl Encoding {
    pub(super) const UTF_8: Self = Self(UTF_8);
    pub(super) const WESTERN: Self = Self(WINDOWS_1252);
    pub(super) const JAPANESE: Self = Self(SHIFT_JIS);

    /// `None` if neither the file nor the user says which it is.
    pub(super) fn known(bytes: &[u8], stated: Option<Self>) -> Option<Self> {
        if let Some((marked, _)) = encoding_rs::Encoding::for_bom(bytes) {
            return Some(Self(marked));
        }
        // English in UTF-16 is valid UTF-8 too, with a zero beside each letter.
        let is_wide = stated.is_some_and(|stated| [UTF_16LE, UTF_16BE].contains(&stated.0));
        let is_utf_8 = str::from_utf8(bytes).is_ok() && !(is_wide && bytes.contains(&0));
        if is_utf_8 { Some(Self::UTF_8) } else { stated }
    }

    pub(super) fn guessed(bytes: &[u8]) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        Self(detector.guess(None, Utf8Detection::Deny))
    }

    /// Every line ends in `\n`. What cannot be read becomes U+FFFD, which is an error in any cell
    /// that matters.
    pub(super) fn decode(self, bytes: &[u8]) -> String {
        let (text, _) = self.0.decode_with_bom_removal(bytes);
        // A second byte-order mark and a closing Ctrl-Z are leftovers of other tools.
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
        text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
    }
}

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    /// Takes the names that web browsers know, and the like of `cp932`, `1250` and `Mac Roman`.
    fn from_str(name: &str) -> Result<Self, UnknownEncoding> {
        let dashed = name.trim().to_ascii_lowercase().replace([' ', '_'], "-");
        let joined = dashed.replace('-', "");
        let page = ["windows", "win", "cp"].iter().find_map(|word| joined.strip_prefix(word));
        let usual = match page.unwrap_or(&joined) {
            "932" | "shiftjis" => "shift-jis".into(),
            "936" => "gbk".into(),
            "950" => "big5".into(),
            "10000" | "macroman" | "macosroman" => "macintosh".into(),
            "65001" => "utf-8".into(),
            page => format!("windows-{page}"),
        };
        [name, &dashed, &joined, &format!("x-{dashed}"), &usual]
            .into_iter()
            .find_map(|label| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()))
            // A file in the first always passes for UTF-8, and the second has no letters.
            .filter(|found| ![ISO_2022_JP, X_USER_DEFINED].contains(found))
            .map(Self)
            .ok_or_else(|| UnknownEncoding(name.to_owned()))
    }
}

/// Its usual name, which parses to it again.
impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.name().to_ascii_lowercase().replace('_', "-"))
    }
}

impl fmt::Display for UnknownEncoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is not an encoding that Loiter can read; try {USUAL}", self.0)
    }
}

impl std::error::Error for UnknownEncoding {}
