//! The limits on source files. Those of the language itself are in [`loiter_runtime::limits`].

/// Bytes in a source file.
pub const FILE_BYTES: usize = 32 << 20;
/// Bytes in a workbook once it is unpacked.
pub const UNPACKED_BYTES: usize = 512 << 20;
/// XML tags in a workbook's table of styles.
pub const STYLE_TAGS: usize = 1_000_000;
/// XML tags in a workbook's table of texts. A plain text has four.
pub const TEXT_TAGS: usize = 8_000_000;
/// Filled cells in a file.
pub const CELLS: usize = 1_000_000;
/// Bytes in a cell.
pub const CELL_BYTES: usize = 2 << 20;
/// Brackets and operators inside one another, in a cell.
pub const NESTING: usize = 64;
/// Scripts that include one another, in a chain.
pub const INCLUDE_DEPTH: usize = 64;
