//! The envelope of every file, and the only module that knows bincode.
//!
//! | Bytes | Content |
//! |---|---|
//! | 8 | Magic number |
//! | 4 | Format version, little-endian |
//! | 4 | CRC-32 of the body, little-endian |
//! | rest | Body: bincode's standard encoding |

use std::marker::PhantomData;

use bincode::config::{self, Config};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Image, SymbolImage};
use crate::error::LoadError;
use crate::limits;

/// One kind of file, with a version of its own.
pub struct Format<T> {
    what: &'static str,
    magic: &'static [u8; 8],
    version: u32,
    body: PhantomData<T>,
}

pub const PROGRAM: Format<Image> =
    Format { what: "bytecode", magic: b"\0LOITERB", version: 1, body: PhantomData };
pub const SYMBOLS: Format<SymbolImage> =
    Format { what: "symbol", magic: b"\0LOITERS", version: 1, body: PhantomData };

/// bincode counts numbers at their size in memory, which is a few times their size in the file.
const DECODED_BYTES: usize = 4 * limits::FILE_BYTES;

impl<T: Serialize + DeserializeOwned> Format<T> {
    /// Whether `bytes` claim to be a file of this kind.
    pub fn recognises(&self, bytes: &[u8]) -> bool {
        bytes.starts_with(self.magic)
    }

    pub fn write(&self, content: &T) -> Vec<u8> {
        let body = encode(content);
        let checksum = crc32fast::hash(&body).to_le_bytes();
        [self.magic.as_slice(), &self.version.to_le_bytes(), &checksum, &body].concat()
    }

    pub fn read(&self, bytes: &[u8]) -> Result<T, LoadError> {
        let rest = bytes.strip_prefix(self.magic);
        let rest = rest.ok_or(LoadError::WrongKind { expected: self.what })?;
        if bytes.len() > limits::FILE_BYTES {
            return Err(LoadError::TooLarge);
        }
        let (version, rest) = split_number(rest)?;
        if version > self.version {
            return Err(LoadError::NewerVersion { found: version, supported: self.version });
        }
        let (checksum, body) = split_number(rest)?;
        if version == 0 || checksum != crc32fast::hash(body) {
            return Err(LoadError::Damaged);
        }
        match bincode::serde::decode_from_slice(body, configuration()) {
            Ok((content, read)) if read == body.len() => Ok(content),
            Ok(_) => Err(LoadError::Invalid("there are bytes after its end".into())),
            Err(error) => Err(LoadError::Invalid(format!("it cannot be decoded ({error})"))),
        }
    }
}

/// The checksum of a part of a file, by which symbols know their script.
pub fn checksum(content: &impl Serialize) -> u32 {
    crc32fast::hash(&encode(content))
}

fn configuration() -> impl Config {
    config::standard().with_limit::<DECODED_BYTES>()
}

fn encode(content: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(content, configuration()).expect("plain data always encodes")
}

fn split_number(bytes: &[u8]) -> Result<(u32, &[u8]), LoadError> {
    let (number, rest) = bytes.split_first_chunk().ok_or(LoadError::Damaged)?;
    Ok((u32::from_le_bytes(*number), rest))
}
