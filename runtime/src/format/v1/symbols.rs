//! The content of a symbol file of version 1.

use std::ops::Range;

use serde::Deserialize;

use super::bytecode::{Address, Name, Slot};

#[derive(Deserialize)]
pub(crate) struct SymbolImage {
    pub names: Vec<String>,
    pub scripts: Vec<ScriptSymbols>,
}

#[derive(Deserialize)]
pub(crate) struct ScriptSymbols {
    pub name: Name,
    pub checksum: u32,
    pub sources: Vec<(String, Option<String>)>,
    pub cells: Vec<CellSymbol>,
    pub rules: Vec<RuleSymbol>,
    pub parts: Vec<PartSymbol>,
}

#[derive(Deserialize)]
pub(crate) struct PartSymbol {
    pub code: Range<Address>,
    pub text: Range<u32>,
    pub inputs: Vec<Slot>,
    pub is_comparison: bool,
}

#[derive(Deserialize)]
pub(crate) struct CellSymbol {
    pub source: u32,
    pub row: u32,
    pub column: Option<u32>,
    pub text: String,
    pub rule: Option<u16>,
}

#[derive(Deserialize)]
pub(crate) struct RuleSymbol {
    pub name: Option<String>,
    pub variables: Vec<String>,
}
