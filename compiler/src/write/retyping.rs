//! Writes what was typed in an editor into the file that it came from, and changes nothing else there.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;

use loiter_runtime::bytecode::cell_address;
use rustc_hash::FxHashMap;

use super::grid::fields;
use super::workbook::CELL_UNITS;
use crate::cell::trim;
use crate::read::{self, Block, Cells, Encoding, Format, Sheet, announced_delimiter, sure_text};

const MOST_ROWS: usize = 5_000;
const MOST_COLUMNS: usize = 100;
const NO_SHEET: &str = "it has no such sheet";

/// A file as it is before an edit. What is refused comes with the reason, in a writer's words.
#[derive(Clone, Copy)]
pub struct Original<'a> {
    /// Its name says which format it is in. Any other than a table's is plain text.
    pub path: &'a Path,
    /// Its content.
    pub bytes: &'a [u8],
    /// For a text file that is not UTF-8.
    pub encoding: Option<Encoding>,
}

/// A table, from its cell A1 on.
pub struct Grid {
    /// In a workbook.
    pub sheet: Option<String>,
    /// Without the empty cells at the end of each row, and without the empty rows at the end.
    pub rows: Vec<Vec<String>>,
    /// The top, left, bottom and right of the cells that only a spreadsheet program can change.
    pub fixed: Vec<Block>,
}

impl Original<'_> {
    /// Whether it can be shown only as tables.
    pub fn is_workbook(self) -> bool {
        Format::of(self.path) == Some(Format::Workbook)
    }

    /// Why an edit would harm it, if one would.
    pub fn hazard(self) -> Option<&'static str> {
        if !self.is_workbook() {
            let why = "it is not UTF-8, so some of its letters are in doubt. Save it as UTF-8";
            return sure_text(self.bytes, self.encoding).is_none().then_some(why);
        }
        match Cells::open(self.bytes) {
            None => Some("of workbooks, only an .xlsx can be. Save it as that"),
            Some(mut cells) => cells
                .has_formulas()
                .then_some("it has formulas, which only a spreadsheet program can work out again"),
        }
    }

    /// `None` for a workbook.
    pub fn text(self) -> Option<String> {
        let shown = || read::decode(self.bytes);
        (!self.is_workbook()).then(|| sure_text(self.bytes, self.encoding).unwrap_or_else(shown))
    }

    /// There are none unless it is a table or a workbook.
    pub fn grids(self) -> Result<Vec<Grid>, String> {
        let sheets = self.sheets()?;
        let mut cells = Cells::open(self.bytes);
        let grid = |sheet: &Sheet| {
            let name = sheet.origin.sheet.clone();
            let fixed = cells.as_mut().zip(name.as_ref()).map(|(cells, name)| cells.fixed(name));
            Ok(Grid { rows: rows_of(sheet)?, fixed: fixed.unwrap_or_default(), sheet: name })
        };
        sheets.iter().map(grid).collect()
    }

    /// The file's new content. It keeps its line ends, and is UTF-8.
    pub fn with_text(self, text: &str) -> Result<Vec<u8>, String> {
        if self.is_workbook() || self.hazard().is_some() {
            return Err("it cannot be edited as text".into());
        }
        // Excel takes a table without this mark to be in the local code page.
        let is_table = matches!(Format::of(self.path), Some(Format::Delimited(_)));
        let needs_mark = is_table && !text.is_ascii() && self.bytes.is_ascii();
        let had_mark = str::from_utf8(self.bytes).map_or(true, |old| old.starts_with('\u{feff}'));
        let mark = if needs_mark || had_mark { "\u{feff}" } else { "" };
        let line_end = if self.bytes.contains(&b'\r') { "\r\n" } else { "\n" };
        Ok(format!("{mark}{}", text.replace('\n', line_end)).into_bytes())
    }

    /// The file's new content, with other rows in one of its [grids](Self::grids). It is read back and compared.
    pub fn with_rows(self, grid: usize, rows: &[Vec<String>]) -> Result<Vec<u8>, String> {
        let sheets = self.sheets()?;
        self.hazard().map_or(Ok(()), Err)?;
        let sheet = sheets.get(grid).ok_or(NO_SHEET)?;
        let (old, new) = (rows_of(sheet)?, tidy(rows)?);
        let bytes = match (sheet.delimiter, &sheet.origin.sheet) {
            (Some(delimiter), _) => {
                let text = retyped_table(&self.text().unwrap_or_default(), delimiter, &new);
                self.with_text(&text.map_err(|error| error.to_string())?)?
            }
            (None, name) => {
                let (mut cells, name) =
                    Cells::open(self.bytes).zip(name.as_ref()).ok_or(NO_SHEET)?;
                let (changes, fixed) = (changes(&old, &new), cells.fixed(name));
                let is_fixed = |&&(row, column): &&(u32, u32)| {
                    fixed.iter().any(|it| {
                        (it[0]..=it[2]).contains(&row) && (it[1]..=it[3]).contains(&column)
                    })
                };
                if let Some(&(row, column)) = changes.keys().find(is_fixed) {
                    return Err(format!(
                        "only a spreadsheet program can change {}",
                        cell_address(row, column)
                    ));
                }
                cells.with_texts(name, &changes).map_err(|error| error.to_string())?
            }
        };
        let again = Original { bytes: &bytes, ..self }.sheets()?;
        if again.get(grid).map(rows_of) != Some(Ok(new)) {
            return Err("the file would be read as something other than what was typed".into());
        }
        Ok(bytes)
    }

    fn sheets(self) -> Result<Vec<Sheet>, String> {
        match Format::of(self.path) {
            None | Some(Format::Text) => Ok(Vec::new()),
            Some(Format::Delimited(_) | Format::Workbook) => {
                read::sheets(self.path, self.bytes, self.encoding).map_err(|it| it.message().into())
            }
        }
    }
}

fn too_large() -> String {
    format!("a table that is edited here has at most {MOST_ROWS} rows and {MOST_COLUMNS} columns")
}

fn rows_of(sheet: &Sheet) -> Result<Vec<Vec<String>>, String> {
    let mut rows = Vec::new();
    for (row, cell) in sheet.rows().flat_map(|(row, all)| all.iter().map(move |it| (row, it))) {
        let (row, column) = (row as usize, cell.column.unwrap_or(1) as usize);
        if row > MOST_ROWS || column > MOST_COLUMNS {
            return Err(too_large());
        }
        rows.resize(row, Vec::new());
        rows[row - 1].resize(column - 1, String::new());
        rows[row - 1].push(cell.text.clone());
    }
    Ok(rows)
}

/// As the rows will be when they have been read again.
fn tidy(rows: &[Vec<String>]) -> Result<Vec<Vec<String>>, String> {
    let mut rows: Vec<_> =
        rows.iter().map(|row| tidy_row(row.iter().map(String::as_str))).collect();
    while rows.pop_if(|row| row.is_empty()).is_some() {}
    let is_unfit = |text: &String| {
        text.encode_utf16().count() > CELL_UNITS
            || text.contains(|it| {
                (it < ' ' && !"\t\n".contains(it)) || "\u{fffe}\u{ffff}".contains(it)
            })
    };
    if rows.len() > MOST_ROWS || rows.iter().any(|row| row.len() > MOST_COLUMNS) {
        Err(too_large())
    } else if let Some(row) = rows.iter().position(|row| row.iter().any(is_unfit)) {
        Err(format!("a cell in row {} is too long, or has a control character", row + 1))
    } else {
        Ok(rows)
    }
}

fn tidy_row<'a>(cells: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut row: Vec<String> = cells.map(|text| trim(text).replace("\r\n", "\n")).collect();
    while row.pop_if(|text| text.is_empty()).is_some() {}
    row
}

fn changes<'a>(old: &[Vec<String>], new: &'a [Vec<String>]) -> BTreeMap<(u32, u32), &'a str> {
    fn at(rows: &[Vec<String>], (row, column): (usize, usize)) -> &str {
        rows.get(row).and_then(|cells| cells.get(column)).map_or("", String::as_str)
    }
    let rows = old.iter().enumerate().chain(new.iter().enumerate());
    let places = rows.flat_map(|(row, cells)| (0..cells.len()).map(move |column| (row, column)));
    let changed = places.filter(|&place| at(old, place) != at(new, place));
    changed.map(|it| ((it.0 as u32 + 1, it.1 as u32 + 1), at(new, it))).collect()
}

/// A row that the file has already keeps its spelling, so that a diff shows only the edit.
fn retyped_table(text: &str, delimiter: u8, rows: &[Vec<String>]) -> csv::Result<String> {
    let table = announced_delimiter(text).map_or(text, |(_, rest)| rest);
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true);
    let (mut reader, mut record) = (reader.from_reader(table.as_bytes()), csv::StringRecord::new());
    let (mut spellings, mut start) = (FxHashMap::<_, VecDeque<_>>::default(), 0);
    while reader.read_record(&mut record)? {
        let end = reader.position().byte() as usize;
        // The reader passes over empty lines.
        let spelling = table[start..end].trim_start_matches('\n');
        let blanks = std::iter::repeat_n(("", 0), end - start - spelling.len());
        spellings.entry(Vec::new()).or_default().extend(blanks);
        let spelling = (spelling.trim_end_matches('\n'), record.len());
        spellings.entry(tidy_row(record.iter())).or_default().push_back(spelling);
        start = end;
    }
    let (mut result, mut width) = (text[..text.len() - table.len()].to_owned(), 0);
    for row in rows {
        let known = spellings.get_mut(row).and_then(VecDeque::pop_front);
        if let Some((spelling, own_width)) = known.or(row.is_empty().then_some(("", 0))) {
            result.extend([spelling, "\n"]);
            width = own_width;
        } else {
            let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
            writer.write_record(fields(row, width))?;
            writer.flush()?;
            result += &String::from_utf8_lossy(writer.get_ref());
        }
    }
    Ok(result)
}
