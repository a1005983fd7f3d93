//! Workspace folders, and files that have more than one name.

use serde_json::{Value as Json, json};

use super::editor::Editor;

const NONE: [&str; 0] = [];
const HAWKER: &str = "Rule call:\n  Role: seller\n  Action: shout\n";
const FRUIT: &str = "include ../parts/hawker\nRole seller:\n";
const WRONG: &str = "Rule a:\n  Action: wave(Who)\n";

fn folders(editor: &Editor, names: &[&str]) -> Json {
    names.iter().map(|name| json!({"uri": editor.uri(name), "name": name})).collect()
}

fn change(editor: &mut Editor, added: &[&str], removed: &[&str]) {
    let event = json!({"added": folders(editor, added), "removed": folders(editor, removed)});
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": event}));
}

#[test]
fn an_added_folder_is_searched_and_a_removed_one_no_longer() {
    let mut editor =
        Editor::uninitialized(&[("parts/hawker.rules", HAWKER), ("town/fruit.rules", FRUIT)]);
    let params =
        json!({"rootUri": editor.uri("town"), "workspaceFolders": folders(&editor, &["town"])});
    let greeting = editor.request("initialize", params);
    assert_eq!(
        greeting["result"]["capabilities"]["workspace"]["workspaceFolders"],
        json!({"supported": true, "changeNotifications": true})
    );
    editor.open("parts/hawker.rules");
    assert_eq!(editor.findings("parts/hawker.rules"), NONE);
    change(&mut editor, &["parts"], &["town/"]);
    assert_eq!(editor.findings("parts/hawker.rules"), ["unknown-role: seller"]);
    change(&mut editor, &["town"], &[]);
    assert_eq!(editor.findings("parts/hawker.rules"), NONE);
    let declared = editor.places("definition", "parts/hawker.rules", "^seller");
    assert_eq!(declared, ["town/fruit.rules:2 seller"]);
}

#[test]
fn an_editor_that_gives_only_a_root_path_has_it_searched() {
    let mut editor =
        Editor::uninitialized(&[("parts/hawker.rules", HAWKER), ("town/fruit.rules", FRUIT)]);
    editor.request("initialize", json!({"rootUri": null, "rootPath": editor.desk.path("")}));
    editor.open("parts/hawker.rules");
    assert_eq!(editor.findings("parts/hawker.rules"), NONE);
}

#[test]
fn a_file_that_is_open_under_two_spellings_stays_open_when_one_closes() {
    let mut editor = Editor::with(&[("a.rules", "Rule a:\n  Action: wave\n")]);
    editor.write("a.rules", WRONG);
    let twin =
        json!({"uri": editor.uri("a.rules").replacen("//", "//localhost", 1), "text": WRONG});
    editor.notify("textDocument/didOpen", json!({"textDocument": twin}));
    for _ in 0..2 {
        editor.notify("textDocument/didClose", json!({"textDocument": twin}));
        assert_eq!(editor.findings("a.rules"), ["unbound-variable: Who"]);
    }
    editor.write("a.rules", &WRONG.replace("Who", "Whom"));
    assert_eq!(editor.findings("a.rules"), ["unbound-variable: Whom"]);
}

#[cfg(unix)]
mod links {
    use super::{Editor, FRUIT, HAWKER, NONE, WRONG, change, json};

    /// Each link is a target and a name.
    fn linked(files: &[(&str, &str)], links: &[(&str, &str)], root: Option<&str>) -> Editor {
        let mut editor = Editor::uninitialized(files);
        for (target, link) in links {
            std::os::unix::fs::symlink(editor.desk.path(target), editor.desk.path(link)).unwrap();
        }
        editor.request("initialize", json!({"rootUri": root.map(|root| editor.uri(root))}));
        editor
    }

    #[test]
    fn two_buffers_of_one_file_each_get_answers_about_their_own_text() {
        let names = ["real/a.rules", "link/a.rules"];
        for [closed, kept] in [names, [names[1], names[0]]] {
            let mut editor = linked(&[("real/a.rules", "")], &[("real", "link")], Some("real"));
            editor.write(closed, WRONG);
            editor.write(kept, "\n\nRule a:\n  Action: bow(Whom)\n");
            assert_eq!(editor.findings(closed), ["unbound-variable: Who"]);
            assert_eq!(editor.findings(kept), ["unbound-variable: Whom"]);
            assert_eq!(editor.places("references", kept, "^Whom"), [format!("{kept}:4 Whom")]);
            assert_eq!(editor.places("references", closed, "^Who"), [format!("{closed}:2 Who")]);

            editor.close(closed);
            assert_eq!(editor.findings(closed), NONE);
            assert_eq!(editor.findings(kept), ["unbound-variable: Whom"]);
            editor.close(kept);
            assert_eq!(editor.findings(kept), NONE);
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_folder_whose_name_is_not_utf_8_keeps_its_bytes() {
        use std::os::unix::ffi::OsStrExt;

        let mut editor = Editor::with(&[("inn/base.rules", "prop chair\n")]);
        let folder = editor.desk.path("").join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
        std::fs::rename(editor.desk.path("inn"), folder).unwrap();
        let folder = editor.uri("caf") + "%E9";
        let document = json!({"uri": format!("{folder}/a.rules"), "text": "include base\n"});
        editor.notify("textDocument/didOpen", json!({"textDocument": document}));
        let params = json!({"textDocument": document, "position": {"line": 0, "character": 9}});
        let found = editor.request("textDocument/definition", params);
        assert!(found["result"][0]["uri"].as_str().unwrap().ends_with("/caf%E9/base.rules"));
    }

    #[test]
    fn answers_stay_within_a_workspace_that_is_a_link() {
        let hawker = format!("{HAWKER}{WRONG}");
        let files = [("real/parts/hawker.rules", &*hawker), ("real/town/fruit.rules", FRUIT)];
        for (root, added) in [(Some("link"), &[][..]), (None, &["link"]), (None, &[])] {
            let mut editor = linked(&files, &[("real", "link")], root);
            change(&mut editor, added, &[]);
            editor.open("link/town/fruit.rules");
            assert_eq!(
                editor.places("references", "link/town/fruit.rules", "^seller"),
                ["link/parts/hawker.rules:2 seller", "link/town/fruit.rules:2 seller"]
            );
            assert_eq!(editor.findings("link/parts/hawker.rules"), ["unbound-variable: Who"]);
            assert_eq!(editor.findings("real/parts/hawker.rules"), NONE);
        }
    }

    #[test]
    fn a_link_that_leads_out_of_the_workspace_is_searched_and_keeps_its_name() {
        let till = "location till\n";
        let files = [("real/a.rules", till), ("far/inn/b.rules", till), ("lone/c.rules", till)];
        let links = [
            ("real", "link"),
            ("far", "real/shared"),
            ("lone/c.rules", "real/z.rules"),
            ("real", "far/inn/back"),
            ("far", "far/again"),
        ];
        let mut editor = linked(&files, &links, Some("link"));
        editor.open("link/a.rules");
        assert_eq!(
            editor.places("references", "link/a.rules", "^till"),
            ["link/shared/inn/b.rules:1 till", "link/z.rules:1 till", "link/a.rules:1 till"]
        );
    }
}
