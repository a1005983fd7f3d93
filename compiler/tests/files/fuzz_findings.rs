//! Files that once made a reader panic or go wrong.

use std::path::Path;
use std::process::Command;

use loiter_compiler::Code;
use loiter_compiler::tooling::convert;

use crate::convert::converted;
use crate::libreoffice::BENCHES;
use crate::outcome::{assert_refused, bytecode};
use crate::saving::{edited, xls, xls_cell, xls_record};

#[test]
fn a_note_that_looks_like_a_header_does_not_choose_the_delimiter() {
    for table in ["DECLARE,VALUE\nprop,seat\n", "PRE\ntired | bored\n"] {
        let noted = format!("# RULE | STATE | PRECONDITION | ACTION | ADD\n{table}");
        assert_eq!(bytecode("a.csv", &noted), bytecode("a.csv", table));
        assert_eq!(bytecode("a.csv", converted("a.csv", noted, "a.csv")), bytecode("a.csv", table));
    }
    let numbered = "#;ROLE;ACTION\n1;guest;wave\n\nROLE\nguest\n";
    assert_eq!(bytecode("a.csv", numbered), bytecode("a.csv", numbered.replace(';', ",")));
}

#[test]
fn xls_records_that_promise_more_than_they_hold_are_refused() {
    let merges = xls_record(0x00e5, &[0xff, 0xff, 0, 0]);
    let unknown_text = xls_cell(0x00fd, 0, 0, &[9, 0, 0, 0]);
    for record in [merges, unknown_text, xls_record(0x0006, &[0; 7])] {
        assert_refused("a.xls", xls(&[], &[record]), "damaged");
    }
    let rich_text =
        xls_record(0x00fc, &[0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1, 0, 0x0c]);
    assert_refused("a.xls", xls(&[rich_text], &[]), "damaged");
}

/// calamine counts the brackets in a byte, and would panic where overflow is checked.
#[test]
fn a_number_format_with_too_many_brackets_is_refused() {
    let format = format!("formatCode=\"{}", "[".repeat(300));
    let book = edited(BENCHES[0].1, "xl/styles.xml", "formatCode=\"", &format);
    assert_refused("a.xlsx", book, "damaged");
}

#[test]
fn the_hosts_panic_hook_is_left_alone() {
    let test = "fuzz_findings::a_hook_that_was_set_before_compiling_is_still_there";
    let mut again = Command::new(std::env::current_exe().unwrap());
    let output = again.args(["--exact", test, "--ignored"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
}

#[test]
#[ignore = "the test above runs it in a process of its own"]
fn a_hook_that_was_set_before_compiling_is_still_there() {
    let name = String::from("the host");
    let hook = Box::new(move |info: &std::panic::PanicHookInfo| eprintln!("{name}: {info}"));
    let address = (&raw const *hook).addr();
    std::panic::set_hook(hook);
    bytecode("a.xlsx", BENCHES[0].1);
    assert_eq!((&raw const *std::panic::take_hook()).addr(), address);
}

#[test]
fn refusing_such_a_format_prints_nothing() {
    let test = "fuzz_findings::a_number_format_with_too_many_brackets_is_refused";
    let mut again = Command::new(std::env::current_exe().unwrap());
    let output = again.args(["--exact", test, "--nocapture"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}

#[test]
fn zero_bytes_in_a_note_are_named_as_the_reason_for_not_converting() {
    let text = format!("\u{feff}# {}\nACTION\nwave\n", "\0".repeat(100));
    let errors =
        convert(Path::new("a.csv"), text.as_bytes(), None, None, Path::new("a.rules")).unwrap_err();
    assert_eq!((errors[0].code(), errors[0].place().row()), (Code::BadEncoding, Some(1)));
}
