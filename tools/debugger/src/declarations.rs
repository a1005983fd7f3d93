//! Generates `page/shapes.d.ts`, so that the page is type-checked against what the server really sends.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use crate::questions::{Change, Move, Panel};
use crate::shapes::{
    Completion, DayRow, Document, Feelings, Frame, Lane, NeedCurve, Outline, Sheet,
};

const HEAD: &str = "\
// What the server answers. Times are in microseconds, and distances in metres.
// Generated from src/shapes.rs. `INSTA_UPDATE=always cargo test -p loiter-debugger` renews it.
";

/// The answer to each question. A meddling gives its time, and a turn of the history the words for the change.
#[derive(TS)]
#[ts(rename_all = "camelCase")]
#[expect(dead_code, reason = "only its declaration is used")]
struct Answers {
    revision: u64,
    outline: Outline,
    table: Vec<Sheet>,
    frame: Frame,
    lanes: Vec<Lane>,
    day: Vec<DayRow>,
    feelings: Feelings,
    needs: Vec<NeedCurve>,
    meddle: u64,
    guest: u64,
    pattern: String,
    drop: String,
    undo: String,
    redo: String,
    open: u64,
    restart: u64,
    play_on: u64,
    document: Document,
    /// The file as it is now. There is none if it had changed, and nothing was saved.
    edit: Option<Document>,
    complete: Option<Completion>,
}

/// By name.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::new().with_large_int("number");
        // Types that TypeScript has by itself have no file.
        if T::output_path().is_some()
            && self.0.insert(T::ident(&config), T::decl(&config)).is_none()
        {
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_page_declares_what_the_server_sends() {
    let mut all = Declarations::default();
    all.visit::<Answers>();
    all.visit::<Change>();
    all.visit::<Move>();
    all.visit::<Panel>();
    let whole = all.0.values().fold(HEAD.to_owned(), |text, next| text + "\nexport " + next + "\n");
    let wanted: String = whole.lines().map(|line| line.trim_end().to_owned() + "\n").collect();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/page/shapes.d.ts");
    if std::env::var_os("INSTA_UPDATE").is_some_and(|when| when == "always") {
        std::fs::write(path, &wanted).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap().replace("\r\n", "\n"), wanted);
}
