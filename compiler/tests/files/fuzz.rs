//! Seeded mutation of every kind of file. Whatever comes of it must be an error or a script that
//! loads, and never a panic.
//!
//! `LOITER_FUZZ_RUNS=100000 cargo test -p loiter-compiler --test files fuzz::` runs it for longer. Keep
//! what that finds in `fuzz_findings.rs`.

use std::io::{Cursor, Read};
use std::panic::catch_unwind;
use std::path::Path;

use loiter_compiler::Code;
use loiter_compiler::tooling::{as_text, convert};
use loiter_runtime::Program;
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};
use zip::CompressionMethod;

use crate::libreoffice::{BENCHES, MISHAPS};
use crate::outcome::{bytecode, compile};
use crate::saving::{BENCH, compound_file, csv, delimited, unzipped, zipped};

const RULES: &str = r#"# A bench.
prop seat
location cups(kind) = 3
param cry = "Fresh # fish!"  # Shouted.
never taken(S, A) & taken(S, B) & A != B

Role sitter:
  Max: 2
  Tags: !child

# Rule doze:
#   State: seated
Rule take a seat:
  Role: sitter
  Pre: .closestOf(seat, Seat, .me)
    & !taken(Seat, _)
  Action: sit(Seat, $cry)
  Add: taken(Seat, .me), cups(tea) -= 1
  Next-State: seated
  Comment: Claims it.
"#;

const CELLS: [(&str, &str); 8] = [
    ("PRE", ".any(X) & (.count(at(_, X)) > 2 * -1 | !.hasTag(X, old)), .waited >= 1.5e1"),
    ("UNTIL", ".oldest(queue(.me)) & N = .min(1, 2) % 3 & .now - N < .minute"),
    ("ACTION", "say(\"It's \\\"late\\\"\", “né”, .rand(1, 2), $cry)"),
    ("ADD", "at(.me, 1); cups += 1\ntired"),
    ("DEL", "at(_, .me) & tired"),
    ("STATE", "idle, seated"),
    ("COOLDOWN", "1,5"),
    ("WEIGHT", ".abs(cups - 4) / 2"),
];

const SCRIPT_PIECES: &str = "( ) , ; & | ! = != <= += - * / % . $ _ \" “ ” \\ # : \n \r \t \u{a0} \u{feff} \u{2028} \0 é 満 😀 \u{301} İ © X .me .count( .wait 1e999 0 1/2/26 #NAME? sep=; [ADD] Rule Role include";
const XML_PIECES: &str = "< > / \" & &#0; &#x110000; 0 -1 4294967295 4294967296 99999999999999999999 1e999 NaN XFE A0 ZZZZZZZZ : [ é _xD800_ <c> </row> <f/> <v/>";

struct Dice(Pcg64Mcg);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        (self.0.next_u64() % limit.max(1) as u64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Inserts, drops and copies stretches.
    fn edit(&mut self, original: &[u8], pieces: &str) -> Vec<u8> {
        let (mut bytes, pieces) = (original.to_vec(), pieces.split(' ').collect::<Vec<_>>());
        for _ in 0..=self.below(4) {
            let start = self.below(bytes.len() + 1);
            let stretch = start..(start + self.below(12)).min(bytes.len());
            let (place, new) = match self.below(8) {
                0 => (stretch, Vec::new()),
                1 => (stretch, vec![self.below(256) as u8]),
                2 => (start..start, bytes[stretch].repeat(self.pick(&[1, 2, 70, 300]))),
                3 => {
                    let to = self.below(bytes.len());
                    (to..to, bytes[stretch].to_vec())
                }
                4 => (stretch, self.pick(&pieces).into()),
                5 => (start..start, b" ".to_vec()),
                _ => (start..start, self.pick(&pieces).into()),
            };
            bytes.splice(place, new);
        }
        bytes
    }

    /// Changes what stands in one attribute or element, and mostly leaves the XML sound.
    fn edit_value(&mut self, xml: &[u8]) -> Vec<u8> {
        let is_start =
            |&at: &usize| xml[..at].ends_with(b"=\"") || (xml[at - 1] == b'>' && xml[at] != b'<');
        let start = self.pick(&(1..xml.len()).filter(is_start).collect::<Vec<_>>());
        let end = start + xml[start..].iter().take_while(|byte| !b"\"<".contains(byte)).count();
        [&xml[..start], &self.edit(&xml[start..end], XML_PIECES), &xml[end..]].concat()
    }

    /// Keeps the length, so that offsets in a binary file still hold.
    fn overwrite(&mut self, original: &[u8]) -> Vec<u8> {
        let mut bytes = original.to_vec();
        for _ in 0..=self.below(8) {
            let (at, any) = (self.below(bytes.len()), self.below(256) as u8);
            bytes[at] = self.pick(&[0, 1, 0x7f, 0xff, any, any]);
        }
        bytes
    }
}

fn fuzz(name: &str, mutant: impl Fn(&mut Dice) -> Vec<u8>) {
    let runs = std::env::var("LOITER_FUZZ_RUNS").map_or(100, |runs| runs.parse().unwrap());
    let failures = (0..runs).filter_map(|seed| {
        let content = mutant(&mut Dice(Pcg64Mcg::seed_from_u64(seed)));
        catch_unwind(|| examine(name, &content)).err()?;
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{seed}-{name}"));
        std::fs::write(&kept, content).unwrap();
        Some(kept)
    });
    let failures: Vec<_> = failures.take(10).collect();
    assert!(failures.is_empty(), "these files fail: {failures:#?}");
}

fn examine(name: &str, content: &[u8]) {
    let build = compile(name, content);
    for diagnostic in build.diagnostics() {
        assert!(diagnostic.render(false).contains(diagnostic.code().as_str()));
        // That is a panic which was caught, and only calamine is excused.
        assert!(name.ends_with(".xlsx") || !diagnostic.message().contains("reader gave up"));
    }
    let Some(output) = build.output() else {
        assert!(!build.diagnostics().is_empty());
        // A script with mistakes can be converted too.
        if let Err(errors) = as_text(Path::new(name), content, None, None) {
            assert!(!errors[0].render(false).is_empty());
        }
        return;
    };
    Program::load(output.bytecode()).unwrap();
    let is_text = [".csv", ".rules"].iter().any(|extension| name.ends_with(extension));
    for extension in ["rules", "csv"].into_iter().filter(|_| is_text) {
        let to = Path::new(name).with_extension(extension);
        let converted = match convert(Path::new(name), content, None, None, &to) {
            Err(errors) if errors[0].code() == Code::BadEncoding => return,
            converted => converted.unwrap(),
        };
        assert!(
            bytecode(to.to_str().unwrap(), converted) == output.bytecode(),
            "{extension} differs"
        );
    }
}

fn with_a_part_edited(dice: &mut Dice, archive: &[u8], names: &[&str]) -> Vec<u8> {
    let (mut parts, name) = (unzipped(archive), dice.pick(names));
    let xml = &mut parts.iter_mut().find(|part| part.0 == name).unwrap().1;
    *xml = if dice.below(4) == 0 { dice.edit(xml, XML_PIECES) } else { dice.edit_value(xml) };
    zipped(&parts, CompressionMethod::Stored)
}

/// One of the two fixtures in a format.
fn fixture(dice: &mut Dice, extension: &str) -> &'static [u8] {
    dice.pick(&[BENCHES, MISHAPS]).into_iter().find(|file| file.0.ends_with(extension)).unwrap().1
}

#[test]
fn cells() {
    fuzz("cell.csv", |dice| {
        let ((column, _), (own, text)) = (dice.pick(&CELLS), dice.pick(&CELLS));
        let column = dice.pick(&[own, own, own, column]);
        let text = String::from_utf8_lossy(&dice.edit(text.as_bytes(), SCRIPT_PIECES)).into_owned();
        let declarations = "\nDECLARE,VALUE\nscene,cups = 1\nparam,cry = 2\n";
        (csv(&[&["RULE", column], &["first", &text]]) + declarations).into()
    });
}

#[test]
fn the_text_form() {
    fuzz("bench.rules", |dice| dice.edit(RULES.as_bytes(), SCRIPT_PIECES));
}

#[test]
fn delimited_files() {
    fuzz("bench.csv", |dice| {
        let text = delimited(BENCH, dice.pick(&[",", ";", "\t"]));
        let saved = match dice.below(8) {
            0 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            1 | 2 => fixture(dice, ".csv").to_vec(),
            _ => text.into_bytes(),
        };
        dice.edit(&saved, SCRIPT_PIECES)
    });
}

#[test]
fn xlsx_parts() {
    let sheet = "xl/worksheets/sheet1.xml";
    let parts = [
        sheet,
        sheet,
        sheet,
        "xl/sharedStrings.xml",
        "xl/styles.xml",
        "xl/workbook.xml",
        "xl/_rels/workbook.xml.rels",
        "_rels/.rels",
    ];
    fuzz("parts.xlsx", |dice| {
        let book = fixture(dice, ".xlsx");
        with_a_part_edited(dice, book, &parts)
    });
}

#[test]
fn ods_content() {
    fuzz("content.ods", |dice| {
        let book = fixture(dice, ".ods");
        with_a_part_edited(dice, book, &["content.xml"])
    });
}

#[test]
fn xls_records() {
    fuzz("records.xls", |dice| {
        let mut file = cfb::CompoundFile::open(Cursor::new(fixture(dice, ".xls"))).unwrap();
        let mut stream = Vec::new();
        file.open_stream("Workbook").unwrap().read_to_end(&mut stream).unwrap();
        compound_file("Workbook", &dice.overwrite(&stream))
    });
}

#[test]
fn containers() {
    fuzz("container.xls", |dice| {
        let extension = dice.pick(&[".xls", ".xls", ".xlsx", ".ods"]);
        let book = fixture(dice, extension);
        dice.overwrite(book)
    });
}
