//! The parts of an .xlsx workbook, and what calamine does not tell of them or will not put up with.

use std::io::{self, Cursor, Read, Write};

use rustc_hash::FxHashMap;
use zip::read::ZipReadOptions;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::xml::{Node, attribute, is_true, walk};

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) struct Package<'a> {
    archive: Archive<'a>,
    /// By [`key`].
    parts: FxHashMap<String, usize>,
    /// The part that lists the sheets.
    main: String,
    /// The part of each sheet, by the sheet's name.
    sheets: FxHashMap<String, String>,
    /// The elements of `main` that name a sheet without a part, as Excel leaves for old macros.
    stubs: Vec<std::ops::Range<usize>>,
    /// It asks to be calculated on opening, as those of libraries that cannot calculate do.
    pub is_uncalculated: bool,
}

impl<'a> Package<'a> {
    pub fn open(archive: Archive<'a>) -> Self {
        let names = archive.file_names_raw().map(|name| key(&String::from_utf8_lossy(name)));
        let (parts, (main, sheets, stubs)) = (names.zip(0..).collect(), Default::default());
        let mut package = Self { archive, parts, main, sheets, stubs, is_uncalculated: false };
        let mut main = String::new();
        package.relationships("_rels/.rels", |_, kind, target| {
            if kind.ends_with("/officeDocument") {
                main = target;
            }
        });
        package.main = main;
        package.list_sheets();
        package
    }

    /// Goes through a part that lies beside the list of sheets, if there is one of that name.
    pub fn walk_shared(&mut self, name: &str, visit: impl FnMut(Node)) {
        self.walk(&self.beside_main(name), visit);
    }

    pub fn walk_sheet(&mut self, name: &str, visit: impl FnMut(Node)) {
        if let Some(part) = self.sheets.get(name).cloned() {
            self.walk(&part, visit);
        }
    }

    /// Goes through each part that describes one of Excel's formatted tables.
    pub fn walk_tables(&mut self, mut visit: impl FnMut(Node)) {
        let parts: Vec<_> =
            self.parts.keys().filter(|it| it.contains("/tables/")).cloned().collect();
        parts.iter().for_each(|part| self.walk(part, &mut visit));
    }

    pub fn sheet_names(&self) -> Vec<String> {
        self.sheets.keys().cloned().collect()
    }

    /// A copy in which one sheet's part has been changed, and every other is as it was.
    pub fn with_sheet(
        &mut self,
        name: &str,
        change: impl Fn(&str) -> String,
    ) -> ZipResult<Vec<u8>> {
        let wanted = self.sheets.get(name).and_then(|part| self.parts.get(&key(part))).copied();
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..self.archive.len() {
            if wanted == Some(index) {
                let part = self.archive.by_index(index)?;
                let name = String::from_utf8_lossy(part.name_raw()).into_owned();
                copy.start_file(name, SimpleFileOptions::default())?;
                copy.write_all(change(&io::read_to_string(part)?).as_bytes())?;
            } else {
                copy.raw_copy_file(self.archive.by_index_raw(index)?)?;
            }
        }
        Ok(copy.finish()?.into_inner())
    }

    /// A copy that calamine will open, or `None` if it opens the original. It refuses a sheet without
    /// a part, and a part whose two headers in the archive disagree on so much as its date.
    pub fn mended(&mut self) -> ZipResult<Option<Vec<u8>>> {
        let strictly = || ZipReadOptions::new().enforce_header_consistency(true);
        let mut indices = 0..self.archive.len();
        if self.stubs.is_empty()
            && indices.all(|index| self.archive.by_index_with_options(index, strictly()).is_ok())
        {
            return Ok(None);
        }
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..self.archive.len() {
            if self.parts.get(&key(&self.main)) != Some(&index) {
                copy.raw_copy_file(self.archive.by_index_raw(index)?)?;
                continue;
            }
            let (mut part, mut copied) = (self.archive.by_index(index)?, 0);
            copy.start_file(key(&self.main), SimpleFileOptions::default())?;
            for stub in &self.stubs {
                io::copy(&mut part.by_ref().take((stub.start - copied) as u64), &mut copy)?;
                io::copy(&mut part.by_ref().take(stub.len() as u64), &mut io::sink())?;
                copied = stub.end;
            }
            io::copy(&mut part, &mut copy)?;
        }
        Ok(Some(copy.finish()?.into_inner()))
    }

    fn list_sheets(&mut self) {
        let file = self.main.rsplit('/').next().unwrap_or_default();
        let mut targets = FxHashMap::default();
        self.relationships(&self.beside_main(&format!("_rels/{file}.rels")), |id, _, target| {
            targets.insert(id, target);
        });
        let (mut sheets, mut stubs, mut in_stub, mut is_uncalculated) =
            (Vec::new(), Vec::new(), false, false);
        self.walk(&self.main.clone(), |node| match node {
            Node::Open("sheet", sheet, tag) => {
                let id = attribute(sheet, "id").unwrap_or_default();
                // A sheet that people can see, and whose part is lost, is true damage.
                let is_unseen = attribute(sheet, "state").as_deref() == Some("veryHidden");
                in_stub = !targets.contains_key(&id) && (id.is_empty() || is_unseen);
                stubs.extend(in_stub.then_some(tag));
                sheets.extend(attribute(sheet, "name").zip(targets.get(&id)));
            }
            Node::Close("sheet", end) if std::mem::take(&mut in_stub) => {
                if let Some(stub) = stubs.last_mut() {
                    stub.end = end;
                }
            }
            Node::Open("calcPr", settings, _) => {
                is_uncalculated =
                    attribute(settings, "fullCalcOnLoad").is_some_and(|on| is_true(&on));
            }
            _ => {}
        });
        self.sheets =
            sheets.into_iter().map(|(name, target)| (name, self.beside_main(target))).collect();
        (self.stubs, self.is_uncalculated) = (stubs, is_uncalculated);
    }

    /// Tells the id, kind and target of each.
    fn relationships(&mut self, part: &str, mut visit: impl FnMut(String, String, String)) {
        self.walk(part, |node| {
            if let Node::Open("Relationship", element, _) = node {
                let [id, kind, target] = ["Id", "Type", "Target"]
                    .map(|name| attribute(element, name).unwrap_or_default());
                visit(id, kind, target);
            }
        });
    }

    fn walk(&mut self, part: &str, visit: impl FnMut(Node)) {
        if let Some(part) =
            self.parts.get(&key(part)).and_then(|&index| self.archive.by_index(index).ok())
        {
            walk(part, visit);
        }
    }

    fn beside_main(&self, target: &str) -> String {
        match self.main.rsplit_once('/') {
            Some((folder, _)) if !target.starts_with('/') => format!("{folder}/{target}"),
            _ => target.to_owned(),
        }
    }
}

/// The same for every way of writing the name of a part.
fn key(name: &str) -> String {
    name.replace('\\', "/").trim_start_matches('/').to_ascii_lowercase()
}
