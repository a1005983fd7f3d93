//! Writes down which cell each cell number stands for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use loiter_runtime::bytecode::{CellSymbol, RuleSymbol, ScriptSymbols};
use rustc_hash::FxHashMap;

use super::assembler::Assembled;
use crate::cell::Origin;
use crate::ir::Script;
use crate::names::Names;
use crate::resolve::identity;

/// Each file's name relative to the folder that holds them all, so that the symbols are the same
/// wherever the project is and from wherever it is built.
pub(super) struct Paths<'a>(FxHashMap<&'a Path, String>);

impl<'a> Paths<'a> {
    pub fn of(origins: impl Iterator<Item = &'a Arc<Origin>>) -> Self {
        let mut absolute: FxHashMap<&Path, PathBuf> = FxHashMap::default();
        for origin in origins {
            absolute.entry(&origin.path).or_insert_with(|| identity(&origin.path));
        }
        let folders =
            absolute.values().next().into_iter().flat_map(|path| path.ancestors().skip(1));
        let mut shared =
            folders.filter(|folder| absolute.values().all(|path| path.starts_with(folder)));
        let depth = shared.next().map_or(0, |folder| folder.iter().count());
        let relative = |path: &PathBuf| {
            path.iter().skip(depth).map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
        };
        Self(absolute.iter().map(|(&given, path)| (given, relative(path))).collect())
    }

    pub fn describe(
        &self,
        script: &Script,
        Assembled { image, cells, parts }: &Assembled,
        names: &Names,
    ) -> ScriptSymbols {
        let (mut sources, mut numbers) = (Vec::new(), FxHashMap::default());
        let cells = cells.iter().map(|(cell, rule)| {
            let source = *numbers.entry(&cell.origin).or_insert_with(|| {
                let sheet = cell
                    .origin
                    .sheet
                    .clone()
                    .filter(|_| script.shared_sheets.contains(&cell.origin));
                sources.push((self.0[cell.origin.path.as_path()].clone(), sheet));
                sources.len() as u32 - 1
            });
            CellSymbol {
                source,
                row: cell.row.max(1),
                column: cell.column,
                text: cell.text.clone(),
                rule: *rule,
                lead: cell.column.map_or_else(|| cell.lead.clone(), |_| String::new()),
            }
        });
        let cells = cells.collect();
        let rules = script.rules.iter().map(|rule| RuleSymbol {
            name: rule.name.map(|name| names.spelling(name).to_owned()),
            variables: rule.variables.iter().map(|variable| variable.name.clone()).collect(),
        });
        ScriptSymbols {
            name: image.name,
            checksum: image.checksum,
            sources,
            cells,
            rules: rules.collect(),
            parts: parts.clone(),
        }
    }
}
