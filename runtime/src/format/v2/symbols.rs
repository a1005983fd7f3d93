//! The content of a debug-symbol file.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::instruction::{Address, Slot};
use crate::basics::name::Name;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SymbolImage {
    /// Every name as it was first spelt. Its id follows from the spelling.
    pub names: Vec<String>,
    pub scripts: Vec<ScriptSymbols>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScriptSymbols {
    pub name: Name,
    /// The checksum of the script that these describe.
    pub checksum: u32,
    /// Each file, relative to the folder that holds the whole build, and perhaps a sheet of it.
    pub sources: Vec<(String, Option<String>)>,
    /// By cell number.
    pub cells: Vec<CellSymbol>,
    /// By rule number.
    pub rules: Vec<RuleSymbol>,
    /// Those of the rules' conditions, ascending by address.
    pub parts: Vec<PartSymbol>,
}

/// One of the parts that `&` joins at the top of a condition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartSymbol {
    /// Where its code is.
    pub code: Range<Address>,
    /// Where it is in its cell's text, in bytes.
    pub text: Range<u32>,
    /// The variables in it that have values before it runs.
    pub inputs: Vec<Slot>,
    pub is_comparison: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellSymbol {
    pub source: u32,
    /// From 1. In the text form, the line.
    pub row: u32,
    /// From 1. The text form has none.
    pub column: Option<u32>,
    pub text: String,
    pub rule: Option<u16>,
    /// In the text form, what stands before it on its line.
    pub lead: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleSymbol {
    pub name: Option<String>,
    /// The variables in slots 1, 2, ...
    pub variables: Vec<String>,
}

/// The address of a cell as a spreadsheet shows it. Both numbers count from 1.
pub fn cell_address(row: u32, mut column: u32) -> String {
    let mut address = row.to_string();
    while let Some(before) = column.checked_sub(1) {
        address.insert(0, char::from(b'A' + (before % 26) as u8));
        column = before / 26;
    }
    address
}

/// The one way in which every message names a place: `cafe.xlsx C9`, `shops.xlsx bakery!C9` or
/// `shop.rules:12`.
pub fn describe_place(file: &str, sheet: Option<&str>, row: u32, column: Option<u32>) -> String {
    match (sheet, column) {
        (Some(sheet), Some(column)) => format!("{file} {sheet}!{}", cell_address(row, column)),
        (None, Some(column)) => format!("{file} {}", cell_address(row, column)),
        (_, None) => format!("{file}:{row}"),
    }
}

#[cfg(test)]
mod tests {
    use super::cell_address;

    #[test]
    fn columns_are_lettered_like_a_spreadsheet() {
        let addresses = [1, 26, 27, 702, 703, 16_384].map(|column| cell_address(7, column));
        assert_eq!(addresses, ["A7", "Z7", "AA7", "ZZ7", "AAA7", "XFD7"]);
    }
}
