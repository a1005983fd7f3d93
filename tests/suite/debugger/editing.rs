//! The page may change the scene's own files, and only as it has seen them.

use serde_json::{Value as Json, json};

use super::client::{Debugger, WELL, column, opened, well};

fn path_of(debugger: &Debugger, title: &str) -> Json {
    let files = debugger.outline()["files"].take();
    files.as_array().unwrap().iter().find(|it| it["title"] == title).unwrap()["path"].clone()
}

fn edit(debugger: &Debugger, file: &Json, version: &Json, text: &str) -> Json {
    debugger.ask(json!({"ask": "edit", "file": file, "version": version, "change": {"text": text}}))
}

#[test]
fn an_edit_is_saved_and_plays_at_once_but_not_over_another_save() {
    let (desk, debugger) = well();
    let file = path_of(&debugger, "well.rules");
    let first = debugger.ask(json!({"ask": "document", "file": file}));
    let wound = WELL.replace("draw(B)", "wind(B)");
    let second = edit(&debugger, &file, &first["version"], &wound);
    assert_eq!((desk.read("well.rules"), &second["text"]), (wound.clone().into(), &json!(wound)));
    assert!(debugger.doings(0)[0].as_str().unwrap().starts_with("wind("));

    // It has the same length, and may have the same date.
    let theirs = WELL.replace("draw(B)", "pull(B)");
    desk.write("well.rules", &theirs);
    assert_eq!(edit(&debugger, &file, &second["version"], WELL), Json::Null);
    assert_eq!(desk.read("well.rules"), theirs.as_bytes());
}

#[test]
fn no_other_file_can_be_read_or_written() {
    let stage = "scripts = [\"well.rules\", \"secret.toml\"]\n";
    let files =
        [("a.stage.toml", stage), ("well.rules", WELL), ("secret.toml", "x"), ("other.rules", "y")];
    let (desk, debugger) = opened(&files);
    assert_eq!(
        column(&debugger.outline()["files"], "/title"),
        json!(["a.stage.toml", "well.rules"])
    );
    for name in ["secret.toml", "other.rules"] {
        let file = json!(desk.path(name).canonicalize().unwrap());
        for answer in [
            debugger.ask(json!({"ask": "document", "file": file})),
            edit(&debugger, &file, &json!(""), ""),
        ] {
            assert!(answer["error"].as_str().unwrap().contains("no part of this scene"));
        }
    }
}

#[test]
fn a_read_only_file_and_one_that_libreoffice_has_open_are_left_alone() {
    let (desk, debugger) = well();
    let file = path_of(&debugger, "well.rules");
    let version = debugger.ask(json!({"ask": "document", "file": file}))["version"].take();
    let refusal = || edit(&debugger, &file, &version, "# Gone.\n")["error"].to_string();
    let mut permissions = desk.path("well.rules").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(desk.path("well.rules"), permissions).unwrap();
    assert!(refusal().contains("read-only"));
    desk.write(".~lock.well.rules#", "");
    assert!(refusal().contains("has the file open"));
    assert_eq!(desk.read("well.rules"), WELL.as_bytes());
}

#[test]
fn completion_counts_letters_and_knows_the_names_of_included_scripts() {
    let (_desk, debugger) = opened(&[("yard.rules", "include well\n"), ("well.rules", WELL)]);
    let (file, before) =
        (path_of(&debugger, "yard.rules"), "include well\nRule a:\n  Pre: žába & us");
    let found =
        debugger.ask(json!({"ask": "complete", "file": file, "before": before, "after": "\n"}));
    assert_eq!(found["typed"], "us");
    assert!(column(&found["suggestions"], "/label").as_array().unwrap().contains(&json!("using")));
}
