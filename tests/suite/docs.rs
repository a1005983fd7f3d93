//! Compiles and plays the manual's examples. Those in Rust are doctests of `loiter-project`.
//!
//! A block marked `rules` or `csv` is a whole script. After that word may come its file name, and
//! `error=CODE` if it is wrong on purpose. A `toml` block with a file name is a stage, and is played
//! among the files above it on its page.

use std::fs;
use std::path::PathBuf;

use loiter_compiler::Compiler;
use loiter_compiler::tooling::files_in;

use crate::harness::{Desk, listing, project};

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let paths = listing("docs").into_iter().chain([project("README.md")]);
    let paths = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

#[test]
fn every_example_compiles_and_every_stage_plays() {
    let mut examples = 0;
    for (path, page) in pages() {
        let desk = Desk::with(&[]);
        for block in page.split("\n```").skip(1).step_by(2) {
            let (info, content) = block.split_once('\n').unwrap();
            let (language, words) = info.split_once(' ').unwrap_or((info, ""));
            let name = words.split(' ').find(|word| word.contains('.'));
            let error = words.split(' ').find_map(|word| word.strip_prefix("error="));
            match (language, name) {
                ("rules" | "csv", _) => {
                    let name = name.map_or(format!("example.{language}"), str::to_owned);
                    desk.write(&name, content);
                    let build = Compiler::new().path(desk.path(&name)).compile();
                    let mut codes: Vec<_> =
                        build.diagnostics().iter().map(|found| found.code().as_str()).collect();
                    codes.dedup();
                    assert_eq!(codes, Vec::from_iter(error), "{path:?}\n{content}");
                }
                ("toml", Some(name)) => {
                    desk.write(name, content);
                    let ran = desk.loiter(&format!("run {name} --format summary")).fine();
                    assert!(ran.json()[0]["actions"] != 0, "{path:?}\n{content}");
                }
                _ => continue,
            }
            examples += 1;
        }
    }
    assert!(examples > 5, "{examples}");
}

#[test]
fn every_link_leads_somewhere() {
    for (path, page) in pages() {
        for link in page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(path.with_file_name(link).exists(), "{path:?} links to {link}");
        }
    }
}

#[test]
fn the_reference_has_every_column_declaration_and_built_in() {
    let read = |path| fs::read_to_string(project(path)).unwrap();
    let reference = read("docs/reference.md");
    let names = |table: &str, start: &str| -> Vec<String> {
        let rows = table.split_once(start).unwrap().1.lines();
        let rows = rows.take_while(|row| !row.starts_with(['}', ']']));
        let rows = rows.filter(|row| !row.starts_with("     "));
        rows.filter_map(|row| Some(row.split('"').nth(1)?.to_owned())).collect()
    };
    let (columns, built_ins) =
        (read("compiler/src/table/column.rs"), read("compiler/src/resolve/built_ins.rs"));
    for (names, dot) in [
        (names(&columns, "\ncolumns! {"), ""),
        (names(&columns, "\ndeclarations! {"), ""),
        (names(&built_ins, "const BUILT_INS"), "."),
    ] {
        assert!(names.len() > 25, "{names:?}");
        for name in names {
            let is_there = ['`', '('].map(|end| reference.contains(&format!("`{dot}{name}{end}")));
            assert!(is_there.contains(&true), "{name}");
        }
    }
}

#[test]
fn the_manual_states_every_limit() {
    let manual: String = pages().map(|(_, page)| page.replace(',', "")).collect();
    let sources = ["runtime/src", "compiler/src"].map(|folder| files_in(&project(folder)).unwrap());
    for path in sources.iter().flatten().filter(|path| path.ends_with("limits.rs")) {
        for line in
            fs::read_to_string(path).unwrap().lines().filter(|line| line.contains("usize ="))
        {
            let value = line.split("= ").last().unwrap().replace(['_', ';'], "");
            assert!(manual.contains(&value.replace(" << 20", " MiB")), "{line}");
        }
    }
}
