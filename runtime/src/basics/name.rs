//! Ids for names and texts. They depend on the spelling alone, so builds made apart agree.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The id of a script, role, state, action, fact, tag or symbol.
///
/// It is the 32-bit FNV-1a hash of the name's UTF-8 bytes, with letter case folded away.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Name(u32);

impl Name {
    const EMPTY: Self = Self(0x811c_9dc5);

    /// The id of `name`, in any letter case. Accented letters must be composed (Unicode NFC).
    pub fn new(name: &str) -> Self {
        fold_case(name)
            .fold(Self::EMPTY, |id, letter| id.then(letter.encode_utf8(&mut [0; 4]).as_bytes()))
    }

    /// The same as [`Name::new`] for an ASCII name, but usable for a constant, and so in a `match`.
    ///
    /// # Panics
    ///
    /// If `name` is not ASCII. In a constant, that is a compile error.
    pub const fn ascii(name: &str) -> Self {
        assert!(name.is_ascii(), "use Name::new for a name that is not ASCII");
        Self::EMPTY.then(name.as_bytes())
    }

    /// The name with this id.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The id as a number.
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    const fn then(mut self, mut bytes: &[u8]) -> Self {
        while let [byte, rest @ ..] = bytes {
            self.0 = (self.0 ^ byte.to_ascii_lowercase() as u32).wrapping_mul(0x0100_0193);
            bytes = rest;
        }
        self
    }
}

/// The letters of `name` with case removed. Going through capitals unites `ß` with `ss`, and both
/// small sigmas.
pub fn fold_case(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        // The Turkish capital would otherwise become two characters.
        .map(|letter| if letter == 'İ' { 'i' } else { letter })
        .flat_map(char::to_lowercase)
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
}

/// The id of the empty name.
impl Default for Name {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:08x}", self.0)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Name({self})")
    }
}

/// The id of a text, such as `"Nice day."`. [`Program::text`](crate::Program::text) has the words.
///
/// It is the low 48 bits of the 64-bit FNV-1a hash of the text's UTF-8 bytes. Letter case counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TextId(u64);

impl TextId {
    /// The id of `text`.
    pub const fn new(text: &str) -> Self {
        Self::hashed(0xcbf2_9ce4_8422_2325, text)
    }

    /// The id of the line with this `ID`, whatever its words are. Letter case counts.
    pub const fn of_line(id: &str) -> Self {
        // The hash after the byte 0xff, with which no text begins.
        Self::hashed(0xaf64_724c_8602_eb6e, id)
    }

    const fn hashed(mut hash: u64, text: &str) -> Self {
        let mut bytes = text.as_bytes();
        while let [byte, rest @ ..] = bytes {
            hash = (hash ^ *byte as u64).wrapping_mul(0x0100_0000_01b3);
            bytes = rest;
        }
        Self::from_bits(hash)
    }

    /// The text with this id. Only the low 48 bits count.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits & ((1 << 48) - 1))
    }

    /// The id as a number.
    pub const fn to_bits(self) -> u64 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_fnv_1a() {
        assert_eq!(Name::new("a").to_bits(), 0xe40c_292c);
        assert_eq!(Name::new("foobar").to_bits(), 0xbf9c_f968);
        assert_eq!(Name::ascii("FooBar"), Name::new("foobar"));
    }

    #[test]
    fn case_tells_no_names_apart() {
        let pairs =
            [("CAFÉ", "café"), ("STRASSE", "straße"), ("ΟΔΟΣ", "οδος"), ("İKİ", "iki"), ("ẞ", "ß")];
        for (upper, lower) in pairs {
            assert_eq!(Name::new(upper), Name::new(lower), "{upper}");
        }
        assert_ne!(Name::new("cafe"), Name::new("café"));
    }

    #[test]
    fn texts_keep_their_case() {
        assert_ne!(TextId::new("Hi"), TextId::new("hi"));
        assert_ne!(TextId::new("line 1"), TextId::new("line 2"));
    }
}
