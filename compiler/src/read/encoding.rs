//! From bytes to text, in whichever encoding a spreadsheet or editor saved them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The text of a file, with every line ending as `\n`.
///
/// Where the encoding is in doubt, nothing is guessed: what cannot be read becomes U+FFFD, which is
/// an error in any cell that matters.
pub fn decode(bytes: &[u8]) -> String {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (detect(bytes), 0));
    let (text, _) = encoding.decode_without_bom_handling(&bytes[mark..]);
    // A second byte-order mark and a closing Ctrl-Z are leftovers of other tools.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(4096)];
    let zeros = |first| sample.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros(0), zeros(1)) {
        (even, odd) if odd > sample.len() / 8 && odd > even => return UTF_16LE,
        (even, _) if even > sample.len() / 8 => return UTF_16BE,
        _ => {}
    }
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|letter| !letter.is_ascii()).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    if sound >= broken {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    let read = |encoding: &'static Encoding| {
        encoding.decode_without_bom_handling_and_without_replacement(bytes)
    };
    let has_kana =
        |text: &str| text.chars().filter(|letter| ('ぁ'..='ヶ').contains(letter)).count() > 1;
    if read(SHIFT_JIS).is_some_and(|text| guess == SHIFT_JIS || has_kana(&text)) {
        SHIFT_JIS
    } else if read(guess) == read(WINDOWS_1252)
        || read(WINDOWS_1252).is_some_and(|text| only_typography(&text))
    {
        WINDOWS_1252
    } else {
        UTF_8
    }
}

/// Whether all that is not ASCII is what a word processor puts in English text, or a sign that stands
/// apart from any word, as in `£5`. The detector has no letters to go by then.
fn only_typography(text: &str) -> bool {
    let is_usual = |letter: char| letter.is_ascii() || "‘’“”„–—…©®€™\u{a0}".contains(letter);
    let is_gap = |letter: char| is_usual(letter) && !letter.is_alphabetic();
    let is_sign = |word: &str| word.chars().count() == 1 && "£¥¢°±×÷½¼¾§«»·•²³".contains(word);
    text.split(is_gap).all(|word| word.is_ascii() || is_sign(word))
}
