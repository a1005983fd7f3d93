//! The envelope of every file, and the only module that knows bincode.
//!
//! | Bytes | Content |
//! |---|---|
//! | 8 | Magic number |
//! | 4 | Format version, little-endian |
//! | 4 | CRC-32 of the body, little-endian |
//! | rest | Body: bincode's standard encoding |

use bincode::config;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::basics::error::LoadError;
use crate::limits;

/// The version in which every kind of file is written.
pub(crate) const VERSION: u32 = 2;

/// bincode counts a number at its size in memory, which is up to eight times its size in the file.
pub(crate) const LARGE: usize = limits::SAVE_BYTES.saturating_mul(8);

/// Takes one item of an earlier version off the front of some bytes, and gives today's.
type OldReader<T> = fn(&mut &[u8]) -> Result<T, LoadError>;

/// One kind of file. Decoding stops once it has made `DECODED` bytes.
pub struct Format<T, const DECODED: usize = { 4 * limits::FILE_BYTES }> {
    what: &'static str,
    magic: &'static [u8; 8],
    most_bytes: usize,
    read_v1: OldReader<T>,
}

impl<T: Serialize + DeserializeOwned, const DECODED: usize> Format<T, DECODED> {
    pub(crate) const fn new(
        what: &'static str,
        magic: &'static [u8; 8],
        most_bytes: usize,
        read_v1: OldReader<T>,
    ) -> Self {
        Self { what, magic, most_bytes, read_v1 }
    }

    /// Whether `bytes` claim to be a file of this kind.
    pub fn recognises(&self, bytes: &[u8]) -> bool {
        bytes.starts_with(self.magic)
    }

    pub fn write(&self, content: &T) -> Vec<u8> {
        let mut body = Vec::new();
        append(content, &mut body);
        [&self.heading()[..], &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }

    /// A file of an earlier version is migrated.
    pub fn read(&self, bytes: &[u8]) -> Result<T, LoadError> {
        let (version, rest) = self.read_heading(bytes)?;
        if bytes.len() > self.most_bytes {
            return Err(LoadError::TooLarge);
        }
        let mut body = checked(rest)?;
        let content = self.read_next(version, &mut body)?;
        if body.is_empty() {
            Ok(content)
        } else {
            Err(LoadError::Invalid("there are bytes after its end".into()))
        }
    }

    /// The magic number and the version.
    pub(crate) fn heading(&self) -> Vec<u8> {
        [self.magic.as_slice(), &VERSION.to_le_bytes()].concat()
    }

    /// Gives the version, and the bytes after it.
    pub(crate) fn read_heading<'b>(&self, bytes: &'b [u8]) -> Result<(u32, &'b [u8]), LoadError> {
        let rest =
            bytes.strip_prefix(self.magic).ok_or(LoadError::WrongKind { expected: self.what })?;
        match split_number(rest)? {
            (0, _) => Err(LoadError::Damaged),
            (found, _) if found > VERSION => {
                Err(LoadError::NewerVersion { found, supported: VERSION })
            }
            heading => Ok(heading),
        }
    }

    /// Takes one item off the front of `bytes`.
    pub(crate) fn read_next(&self, version: u32, bytes: &mut &[u8]) -> Result<T, LoadError> {
        if version == 1 { (self.read_v1)(bytes) } else { decode::<T, DECODED>(bytes) }
    }
}

/// Takes one item off the front of `bytes`.
pub(crate) fn decode<T: DeserializeOwned, const DECODED: usize>(
    bytes: &mut &[u8],
) -> Result<T, LoadError> {
    let (content, read) =
        bincode::serde::decode_from_slice(bytes, config::standard().with_limit::<DECODED>())
            .map_err(|error| LoadError::Invalid(format!("it cannot be decoded ({error})")))?;
    *bytes = &bytes[read..];
    Ok(content)
}

/// The CRC-32 of something's encoding.
pub(crate) fn checksum(content: &impl Serialize) -> u32 {
    let mut bytes = Vec::new();
    append(content, &mut bytes);
    crc32fast::hash(&bytes)
}

pub(crate) fn append(content: &impl Serialize, bytes: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(content, bytes, config::standard())
        .expect("plain data always encodes");
}

/// The body that follows a checksum, if the two agree.
pub(crate) fn checked(bytes: &[u8]) -> Result<&[u8], LoadError> {
    let (checksum, body) = split_number(bytes)?;
    if checksum == crc32fast::hash(body) { Ok(body) } else { Err(LoadError::Damaged) }
}

fn split_number(bytes: &[u8]) -> Result<(u32, &[u8]), LoadError> {
    let (number, rest) = bytes.split_first_chunk().ok_or(LoadError::Damaged)?;
    Ok((u32::from_le_bytes(*number), rest))
}
