//! The one table of the kinds of file.

use super::container::{Format, LARGE, decode};
use super::migration::{Migrate, migrate_bytecode};
use super::v1;
use super::v2::language::LanguageImage;
use super::v2::recording::Call;
use super::v2::save::{PartialImage, WorldImage};
use super::v2::script::Image;
use super::v2::symbols::SymbolImage;
use crate::limits::{FILE_BYTES, SAVE_BYTES};

pub const PROGRAM: Format<Image> = Format::new("bytecode", b"\0LOITERB", FILE_BYTES, |bytes| {
    migrate_bytecode(decode::<_, { 4 * FILE_BYTES }>(bytes)?)
});

pub const SYMBOLS: Format<SymbolImage> = Format::new("symbol", b"\0LOITERS", FILE_BYTES, |bytes| {
    decode::<v1::symbols::SymbolImage, { 4 * FILE_BYTES }>(bytes).map(Migrate::migrate)
});

pub const LANGUAGE: Format<LanguageImage> =
    Format::new("language", b"\0LOITERL", FILE_BYTES, |bytes| {
        decode::<v1::Language, { 4 * FILE_BYTES }>(bytes).map(Migrate::migrate)
    });

pub(crate) const SAVE: Format<WorldImage, LARGE> =
    Format::new("save", b"\0LOITERW", SAVE_BYTES, |bytes| {
        decode::<v1::save::WorldImage, LARGE>(bytes).map(Migrate::migrate)
    });

pub(crate) const PARTIAL_SAVE: Format<PartialImage, LARGE> =
    Format::new("partial save", b"\0LOITERP", SAVE_BYTES, |bytes| {
        decode::<v1::save::Part, LARGE>(bytes).map(Migrate::migrate)
    });

pub(crate) const RECORDING: Format<Call, LARGE> =
    Format::new("recording", b"\0LOITERR", usize::MAX, |bytes| {
        decode::<v1::recording::Call, LARGE>(bytes).map(Migrate::migrate)
    });
