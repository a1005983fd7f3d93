//! An editor gets what it has said that it understands, and nothing else.

use serde_json::{Value as Json, json};

use super::editor::Editor;

const SCRIPT: &str = "param cry = \"**Plums**\"\nRule call:\n  Pre: .waited > 1\n  \
                      Action: shout($cry)\n  Action: bow\n  Next-State: default\nallow endless-wait\n";

fn editor(text_document: Json) -> Editor {
    let mut editor = Editor::uninitialized(&[]);
    editor.request("initialize", json!({"capabilities": {"textDocument": text_document}}));
    editor.write("a.rules", SCRIPT);
    editor
}

fn suggestion(editor: &mut Editor, needle: &str, label: &str) -> Json {
    let all = editor.ask("completion", "a.rules", needle);
    all.as_array().unwrap().iter().find(|it| it["label"] == label).expect(label).clone()
}

#[test]
fn hover_is_in_markdown_only_for_an_editor_that_prefers_it() {
    for formats in [Json::Null, json!(["plaintext"]), json!(["plaintext", "markdown"]), json!(7)] {
        let hover =
            editor(json!({"hover": {"contentFormat": formats}})).ask("hover", "a.rules", "$^cry");
        let text = "$cry: param\n\nDeclared by\n- param cry = \"**Plums**\", a.rules:1\n\n\
                    Used by\n- rule call, Action, a.rules:4";
        assert_eq!(hover["contents"], json!({"kind": "plaintext", "value": text}), "{formats}");
    }
    let mut editor = editor(json!({"hover": {"contentFormat": ["html", "markdown"]}}));
    let hover = editor.ask("hover", "a.rules", "$^cry");
    assert_eq!(hover["contents"]["kind"], "markdown");
    assert!(hover["contents"]["value"].as_str().unwrap().contains("**Declared by**"));
}

#[test]
fn so_is_the_help_beside_a_suggestion() {
    let help = |text_document| {
        suggestion(&mut editor(text_document), "allow ^endless", "endless-wait")["documentation"]
            .take()
    };
    let plain = help(json!({}));
    assert!(plain.as_str().unwrap().contains(" .wait "), "{plain}");
    let rich =
        help(json!({"completion": {"completionItem": {"documentationFormat": ["markdown"]}}}));
    assert!(rich["kind"] == "markdown" && rich["value"].as_str().unwrap().contains(" `.wait` "));
}

#[test]
fn symbols_are_flat_unless_the_editor_can_nest_them() {
    let mut flat = editor(json!({}));
    let symbols = flat.ask_at("documentSymbol", "a.rules", Json::Null);
    let keys: Vec<_> = symbols[1].as_object().unwrap().keys().collect();
    assert_eq!(keys, ["name", "kind", "location"]);
    assert!(flat.place(&symbols[1]["location"]).starts_with("a.rules:2 Rule call:\n"));

    let mut nested = editor(json!({"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}));
    let symbols = nested.ask_at("documentSymbol", "a.rules", Json::Null);
    assert_eq!(nested.marked("a.rules", &symbols[1]["selectionRange"]), "call");
}

#[test]
fn newer_icons_go_only_to_an_editor_that_has_them() {
    let kinds = |mut editor: Editor| {
        [("shout($^cry", "$cry"), ("State: ^default", "default")]
            .map(|(needle, label)| suggestion(&mut editor, needle, label)["kind"].clone())
    };
    assert_eq!(kinds(editor(json!({}))), [12, 13]);
    let all = json!({"valueSet": (1..=25).collect::<Json>()});
    assert_eq!(kinds(editor(json!({"completion": {"completionItemKind": all}}))), [21, 20]);
}

#[test]
fn a_related_place_is_in_the_message_and_the_version_left_out_unless_they_are_asked_for() {
    let published = editor(json!({})).receive()["params"].take();
    let found = &published["diagnostics"][0];
    assert_eq!([published.get("version"), found.get("relatedInformation")], [None, None]);
    assert!(found["message"].as_str().unwrap().contains("\na.rules:4: "), "{found}");
}
