//! A folder with scripts and their French, as the person who looks after the translations sees it.

use std::collections::BTreeMap;

use loiter_runtime::{Language, TextId};

use crate::harness::{Desk, Ran};

pub const FRENCH: &str = "fr.strings.csv";

/// A row's cells by their headings.
pub type Row = BTreeMap<String, String>;

pub struct Office(pub Desk);

/// A script that asks for these lines, each given as its id and its words.
pub fn script(lines: &[(&str, &str)]) -> String {
    let lines =
        lines.iter().map(|(id, words)| format!("Line {id}:\n  Group: g\n  Text: {words}\n"));
    lines.collect::<String>() + "Rule talk:\n  Action: say(.line(g))\n"
}

impl Office {
    /// The script is `s/a.rules`.
    pub fn with(script: &str) -> Self {
        Self(Desk::with(&[("s/a.rules", script)]))
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.0.loiter(&format!("strings {arguments} -o {FRENCH} --language fr.lang"))
    }

    pub fn export(&self) -> Ran {
        self.run("s").fine()
    }

    pub fn merge(&self, returned: impl AsRef<[u8]>) -> Ran {
        self.0.write("back.csv", returned);
        self.run("s --merge back.csv")
    }

    pub fn text(&self) -> String {
        String::from_utf8(self.0.read(FRENCH)).unwrap().replace('\u{feff}', "")
    }

    pub fn rows(&self) -> Vec<Row> {
        csv::Reader::from_reader(self.text().as_bytes()).deserialize().map(Result::unwrap).collect()
    }

    /// The `STATUS` and the `TRANSLATION` of a row.
    #[track_caller]
    pub fn row(&self, id: &str) -> [String; 2] {
        ["STATUS", "TRANSLATION"].map(|heading| self.cell(id, heading))
    }

    #[track_caller]
    pub fn cell(&self, id: &str, heading: &str) -> String {
        let row = self.rows().into_iter().find(|row| row["ID"] == id);
        row.unwrap_or_else(|| panic!("no {id} in {}", self.text()))[heading].clone()
    }

    /// Works on each row of the file itself, as in a spreadsheet.
    pub fn edit(&self, mut change: impl FnMut(&mut Row)) {
        let (mut rows, mut writer) = (self.rows(), csv::Writer::from_writer(Vec::new()));
        writer.write_record(rows[0].keys()).unwrap();
        for row in &mut rows {
            change(row);
            writer.write_record(row.values()).unwrap();
        }
        self.0.write(FRENCH, writer.into_inner().unwrap());
    }

    pub fn language(&self) -> Language {
        Language::load(&self.0.read("fr.lang")).unwrap()
    }

    /// What the game gets for a line.
    pub fn shipped(&self, id: &str) -> Option<String> {
        self.language().text(TextId::of_line(id)).map(str::to_owned)
    }
}
