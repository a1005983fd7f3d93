use serde_json::{Value as Json, json};

use super::editor::Editor;

const BASE: &str = "[DECLARE];[VALUE]\nlocation;till = 0\nparam;price = 3\n";
const SHOP: &str = "include base\nRule sell:\n  Pre: .anyOther(Other) & till < 9\n  Action: sell(Other)\n  Add: till += $price";

fn rename(editor: &mut Editor, (line, character): (u32, u32), new: &str) -> Json {
    let place = json!({"line": line, "character": character});
    let params = json!({"textDocument": {"uri": editor.uri("shop.rules")}, "position": place, "newName": new});
    editor.request("textDocument/rename", params)
}

fn shop(editor: &mut Editor) {
    editor.desk.write("shop.rules", "");
    editor.write("shop.rules", SHOP);
}

/// A file's text after its edits.
fn edited(text: &str, edits: &Json) -> String {
    let offset = |at: &Json| {
        let lines = text.split_inclusive('\n').take(at["line"].as_u64().unwrap() as usize);
        lines.map(str::len).sum::<usize>() + at["character"].as_u64().unwrap() as usize
    };
    let mut edited = text.to_owned();
    for edit in edits.as_array().unwrap().iter().rev() {
        edited.replace_range(
            offset(&edit["range"]["start"])..offset(&edit["range"]["end"]),
            edit["newText"].as_str().unwrap(),
        );
    }
    edited
}

#[test]
fn a_counter_is_renamed_in_every_file_with_its_row() {
    let mut editor = Editor::with(&[("base.csv", BASE)]);
    shop(&mut editor);
    let changes = &rename(&mut editor, (4, 8), "takings")["result"]["changes"];
    let of = |name| changes.as_object().unwrap().iter().find(|it| it.0.contains(name)).unwrap().1;
    let [base, shop] = [("base", BASE), ("shop", SHOP)].map(|(name, text)| edited(text, of(name)));
    assert_eq!(
        base,
        BASE.replace("till", "takings") + "\nDECLARE;VALUE\nrenamed;till to takings\n"
    );
    assert!(shop.ends_with(
        "takings < 9\n  Action: sell(Other)\n  Add: takings += $price\nrenamed till to takings\n"
    ));
    editor.desk.write("base.csv", base);
    editor.desk.write("shop.rules", shop);
    editor.desk.loiter("check shop.rules").fine();
}

#[test]
fn an_editor_that_can_ask_is_made_to_ask_about_the_row() {
    let mut editor = Editor::uninitialized(&[("base.csv", BASE)]);
    let edits = json!({"documentChanges": true, "changeAnnotationSupport": {}});
    editor.request("initialize", json!({"capabilities": {"workspace": {"workspaceEdit": edits}}}));
    shop(&mut editor);
    let answer = &rename(&mut editor, (4, 8), "takings")["result"];
    let row = answer["documentChanges"][1]["edits"].as_array().unwrap().last().unwrap();
    assert_eq!(
        answer["changeAnnotations"][row["annotationId"].as_str().unwrap()]["needsConfirmation"],
        true
    );
}

#[test]
fn what_no_save_holds_gets_no_row_and_a_wrong_name_is_refused() {
    let mut editor = Editor::with(&[("base.csv", BASE)]);
    shop(&mut editor);
    for (at, old, new) in [((4, 18), "price", "cost"), ((3, 16), "Other", "Buyer")] {
        let changes = &rename(&mut editor, at, new)["result"]["changes"];
        let text = SHOP.to_owned();
        let expected = text
            .replace(&format!("({old}"), &format!("({new}"))
            .replace(&format!("${old}"), &format!("${new}"));
        assert_eq!(edited(&text, &changes[editor.uri("shop.rules")]), expected);
    }
    for (at, new, words) in [
        ((4, 8), "a b", "A name starts"),
        ((3, 16), "buyer", "a capital"),
        ((2, 9), "x", "the language itself"),
    ] {
        assert!(
            rename(&mut editor, at, new)["error"]["message"].as_str().unwrap().contains(words),
            "{words}"
        );
    }
}
