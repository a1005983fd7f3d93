//! Reads and writes the file as gettext PO. A line's id is its `msgctxt`.

use std::sync::Arc;

use ferrocat_po::{Header, MsgStr, PoFile, PoItem, SerializeOptions, parse_po, stringify_po};

use super::columns::OwnColumns;
use super::file::Contents;
use super::table::Strings;
use super::units::{Unit, on_one_line};
use crate::cell::{Cell, Origin};
use crate::diagnostic::{Code, Diagnostic, Fallible};

/// Stands for the flags that a translator's tool has set, but for `fuzzy`.
const FLAGS: &str = "PO FLAGS: ";

pub(super) fn read(
    origin: &Arc<Origin>,
    text: &str,
    columns: &mut OwnColumns,
) -> Fallible<Contents> {
    let starting = |words: &'static [&str]| {
        let starts = |line: &str| {
            words.iter().any(|word| line.trim_start_matches(['#', '~', ' ']).starts_with(word))
        };
        (1..).zip(text.lines()).filter(move |(_, line)| {
            (line.starts_with("#~") || !line.starts_with('#')) && starts(line)
        })
    };
    let error = |line: u32, message: String| {
        let cell = Cell::on_line(
            origin,
            line,
            "",
            text.lines().nth((line as usize).saturating_sub(1)).unwrap_or_default(),
        );
        Diagnostic::new(Code::UnreadableFile, Arc::new(cell).whole(), message)
    };
    if let Some((line, _)) = starting(&["msgid_plural", "msgstr["]).next() {
        return Err(error(line, "a line has one translation, and gettext's own plurals would be lost".into())
            .hint("Write the forms in `msgstr`, as in `{Sum, plural, one {# mince} few {# mince} other {# mincí}}`."));
    }
    let file = parse_po(text).map_err(|why| {
        error(
            why.position().map_or(1, |it| it.line() as u32),
            format!("this is not as PO has it: {}", why.message()),
        )
    })?;
    let (mut contents, mut with_ids) = (Contents::default(), starting(&["msgctxt"]).map(|it| it.0));
    for item in file.items {
        let Some((id, line)) =
            item.msgctxt.as_ref().and_then(|id| Some((id.clone(), with_ids.next()?)))
        else {
            let message = format!(
                "the entry for `{:.60}` has no `msgctxt`, which is the id of its line",
                item.msgid
            );
            return Err(Diagnostic::new(Code::BadValue, origin.whole(), message)
                .hint("Translate a file that `loiter strings` has made."));
        };
        let (fuzzy, flags): (Vec<_>, Vec<_>) = item.flags.iter().partition(|flag| *flag == "fuzzy");
        let unit = Unit {
            id,
            translation: item.msgstr.first().unwrap_or_default().to_owned(),
            source: item.msgid,
            is_held_back: !fuzzy.is_empty(),
            is_obsolete: item.obsolete,
            details: item
                .extracted_comments
                .into_iter()
                .chain(flags.iter().map(|flag| format!("{FLAGS}{flag}")))
                .collect(),
            notes: item.comments.into_iter().collect(),
            line,
        };
        contents.entries.push(unit.into_entry(origin, columns));
    }
    contents.preface =
        file.comments.into_iter().filter(|it| !it.is_empty()).map(|it| vec![it]).collect();
    contents.headers = file.headers.into_iter().map(|header| (header.key, header.value)).collect();
    contents.language = contents
        .headers
        .iter()
        .find(|it| it.0 == "Language" && !it.1.is_empty())
        .map(|it| it.1.clone());
    Ok(contents)
}

pub(super) fn write(strings: &Strings) -> Vec<u8> {
    let ours = [
        ("MIME-Version", "1.0".to_owned()),
        ("Content-Type", "text/plain; charset=UTF-8".to_owned()),
        ("Content-Transfer-Encoding", "8bit".to_owned()),
        ("Language", strings.language.clone().unwrap_or_default().replace('-', "_")),
    ];
    let theirs =
        strings.headers.iter().filter(|header| ours.iter().all(|it| it.0 != header.0)).cloned();
    let headers = theirs.chain(ours.iter().map(|(key, value)| ((*key).to_owned(), value.clone())));
    // An entry with no words would pass for the header.
    let units = strings
        .rows
        .iter()
        .filter(|row| !row.source.is_empty())
        .map(|row| Unit::of(row, &strings.columns));
    let file = PoFile {
        comments: strings.preface.iter().chain(&strings.ending).map(on_one_line).collect(),
        extracted_comments: Vec::new(),
        headers: headers.map(|(key, value)| Header { key, value }).collect(),
        items: units.map(item).collect(),
    };
    stringify_po(&file, &SerializeOptions::default().with_fold_length(0)).into_bytes()
}

fn item(unit: Unit) -> PoItem {
    let (flags, details): (Vec<_>, Vec<_>) =
        unit.details.into_iter().partition(|detail| detail.starts_with(FLAGS));
    let flags = flags.iter().map(|flag| &flag[FLAGS.len()..]);
    PoItem {
        msgctxt: Some(unit.id),
        msgid: unit.source,
        msgstr: MsgStr::Singular(unit.translation),
        comments: unit.notes.into(),
        extracted_comments: details.into(),
        flags: unit
            .is_held_back
            .then_some("fuzzy")
            .into_iter()
            .chain(flags)
            .map(str::to_owned)
            .collect(),
        obsolete: unit.is_obsolete,
        ..PoItem::new(1)
    }
}
