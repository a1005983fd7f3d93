//! Sees to it that converting replaces only another copy of the same script.

use std::collections::BTreeSet;
use std::io::{self, Cursor};
use std::path::Path;

use calamine::{Reader, Xlsx};
use loiter_compiler::tooling::{as_text, convert, folded, listed, read_file, sheets_of};
use loiter_compiler::{Code, limits};
use zip::ZipArchive;

/// Refuses to put `converted`, which was made from `input`, in place of the file `output`.
pub fn check(input: &Path, sheet: Option<&str>, output: &Path, converted: &[u8]) -> io::Result<()> {
    let refusal = |why: &str| Err(io::Error::other(format!("{} {why}", output.display())));
    let old = read_file(output, limits::FILE_BYTES)
        .map_err(|why| io::Error::other(format!("{}: {why}", output.display())))?;
    let old_text = as_text(output, &old, None, None);
    let is_foreign = |code| {
        [Code::NoTable, Code::UnreadableFile, Code::UnknownColumn, Code::Syntax].contains(&code)
    };
    if old_text.as_ref().is_err_and(|errors| errors.iter().any(|error| is_foreign(error.code()))) {
        return refusal(
            "cannot be read as a script, and would be lost; remove it, or choose another name",
        );
    }
    let dropped = dropped_sheets(output, &old, converted);
    if !dropped.is_empty() {
        let sheets = if dropped.len() == 1 { "sheet" } else { "sheets" };
        return refusal(&format!(
            "would lose its {sheets} {}; convert to a new workbook, and move that sheet across in a spreadsheet",
            listed(dropped)
        ));
    }
    let stem = |path: &Path| folded(&path.file_stem().unwrap_or_default().to_string_lossy());
    let folder = |path: &Path| Path::new(".").join(path).parent()?.canonicalize().ok();
    let has_its_name = sheet.map_or_else(|| stem(input), folded) == stem(output);
    let is_unedited = convert(output, &old, None, None, output).is_ok_and(|again| again == old);
    // The less there is to say that it is a copy, the more the two must have in common.
    let least_kept = match (has_its_name, is_unedited) {
        (true, true) => 0.0,
        (true, false) if folder(input) == folder(output) => 0.0,
        (true, false) | (false, true) => 0.5,
        (false, false) => 0.75,
    };
    let kept = match (old_text, as_text(output, converted, None, None)) {
        (Ok(old), Ok(new)) => share_kept(&old, &new),
        _ => 0.0,
    };
    if kept < least_kept {
        return refusal(
            "holds a different script, which would be lost; remove it, or choose another name",
        );
    }
    Ok(())
}

/// How many of the distinct lines of one text form are in the other too, from 0 to 1.
fn share_kept(old: &str, new: &str) -> f64 {
    // A bare `Rule:` is in every script.
    let is_telling = |line: &&str| line.contains(' ');
    let [old, new] = [old, new].map(|text| BTreeSet::from_iter(text.lines().filter(is_telling)));
    old.intersection(&new).count() as f64 / old.len().max(1) as f64
}

/// The sheets of the workbook `old` that have something on them, and that `new` lacks.
fn dropped_sheets(path: &Path, old: &[u8], new: &[u8]) -> Vec<String> {
    let names = |book| Xlsx::new(Cursor::new(book)).map(|book| book.sheet_names());
    let filled =
        sheets_of(path, None).into_iter().flatten().filter(|sheet| !sheet.cells.is_empty());
    // A sheet without cells may still have a chart or a picture.
    let mut sheets = match names(old) {
        Ok(all) if has_drawings(old) => all,
        _ => filled.filter_map(|sheet| sheet.sheet).collect(),
    };
    let kept: BTreeSet<String> = names(new).iter().flatten().map(|name| folded(name)).collect();
    // The only sheet of a workbook may have any name.
    if sheets.len() == 1 && kept.len() <= 1 {
        return Vec::new();
    }
    sheets.retain(|name| !kept.contains(&folded(name.trim())));
    sheets
}

fn has_drawings(book: &[u8]) -> bool {
    let is_drawing = |part: &[u8]| part.starts_with(b"xl/drawings/drawing");
    ZipArchive::new(Cursor::new(book)).is_ok_and(|mut parts| {
        (0..parts.len()).any(|at| parts.by_index(at).is_ok_and(|part| is_drawing(part.name_raw())))
    })
}
