use serde_json::{Value as Json, json};

use super::editor::Editor;
use crate::harness::project;

const BASE: &str = "[DECLARE];[VALUE]\nlocation;\"open(door)\ncups = 3\"\nparam;\"cry = \"\"é;\"\", pause = 2\"\n\n\
                    [ROLE];[MIN]\nguest;1\n";
/// With a bracket left open, a stray sign and a misspelt key.
const INN: &str = "include ../données/base
action sit(seat)
Rule take:
  Role: guest
  Pre: .closestOf(chair, Seat, .me) & !Taken(Seat, _ & cups > 0 ? open(_)
  Action: sit(Seat)
  Add: taken(Seat, .me), cups -= $pause
  Nxt: 3
  Next-State: seated
Rule go:
  State: seated
  Pre: \"taken😀\" != taken &  # taken
    .oldest(taken(Seat, me))
  Del-Deferred: taken(Seat, .me)
";
const THIEF: &str = "location open(door)\nRule pry:\n  Add: open(back), taken(purse, .me)\n";
const NAME: &str = "inn/inn.rules";

fn inn() -> Editor {
    let mut editor = Editor::with(&[("données/base.csv", BASE), ("street/thief.rules", THIEF)]);
    editor.desk.write(NAME, "");
    editor.write(NAME, INN);
    editor
}

fn hover(editor: &mut Editor, needle: &str) -> String {
    editor.ask("hover", NAME, needle)["contents"]["value"].as_str().expect(needle).to_owned()
}

#[test]
fn definitions_lead_within_a_broken_file_and_into_a_table() {
    let mut editor = inn();
    for (needle, place) in [
        ("^cups > 0", "données/base.csv:3 cups"),
        ("$pause^", "données/base.csv:4 pause"),
        ("gu^est", "données/base.csv:7 guest"),
        ("^open(_)", "données/base.csv:2 open"),
        ("../^données", "données/base.csv:1 "),
        ("^sit(Seat)", "inn/inn.rules:2 sit"),
        ("sit(^Seat)", "inn/inn.rules:5 Seat"),
        ("Deferred: taken(^Seat", "inn/inn.rules:13 Seat"),
        ("Next-State: ^seated", "inn/inn.rules:11 seated"),
        ("!^Taken", "inn/inn.rules:7 taken"),
    ] {
        assert_eq!(editor.places("definition", NAME, needle), [place], "{needle}");
    }
    assert_eq!(editor.ask("definition", NAME, "# ^taken"), json!([]));
}

#[test]
fn a_fact_is_found_wherever_it_is_raised_read_or_consumed_and_nowhere_else() {
    let mut editor = inn();
    let lines = ["5 Taken", "7 taken", "13 taken", "14 taken"].map(|it| format!("{NAME}:{it}"));
    assert_eq!(editor.places("references", NAME, "Add: ^taken"), lines);
    let highlights = editor.ask("documentHighlight", NAME, "Add: ^taken");
    let kinds: Json = highlights.as_array().unwrap().iter().map(|it| it["kind"].clone()).collect();
    assert_eq!(kinds, json!([2, 3, 2, 3]));
    assert_eq!(
        hover(&mut editor, "Add: ^taken"),
        "`taken`: fact, not declared\n\n\
         **Raised by**\n- rule `take`, Add, `inn.rules:7`\n\n\
         **Read by**\n- rule `take`, Pre, `inn.rules:5`\n- rule `go`, Pre, `inn.rules:13`\n\n\
         **Consumed by**\n- rule `go`, Del-Deferred, `inn.rules:14`"
    );
}

#[test]
fn a_fact_that_outlives_its_scene_is_followed_into_other_scripts() {
    let mut editor = inn();
    let places =
        ["données/base.csv:2", "inn/inn.rules:5", "street/thief.rules:1", "street/thief.rules:3"];
    assert_eq!(
        editor.places("references", NAME, "^open(_)"),
        places.map(|it| format!("{it} open"))
    );
    let params = json!({
        "textDocument": {"uri": editor.uri("street/thief.rules")},
        "position": {"line": 2, "character": 8},
        "context": {"includeDeclaration": false},
    });
    assert_eq!(
        editor.request("textDocument/references", params)["result"].as_array().unwrap().len(),
        2
    );
}

#[test]
fn hover_explains_the_words_of_the_language() {
    let mut editor = inn();
    for (needle, words) in [
        (".clos^estOf", "`.closestOf(kind, X, From)`\n\n"),
        ("Seat, ^me)", "`.me`\n\n"),
        ("Next-^State", "The actor's state once the action finishes."),
        ("^action sit", "`action`\n\n"),
        ("^cups -=", "`cups`: counter"),
        ("^cups -=", "**Changed by**\n- rule `take`, Add"),
        ("^$pause", "`param cry = \"é;\", pause = 2`, `base.csv"),
        ("Next-State: ^seated", "**Entered by**\n- rule `take`"),
    ] {
        let text = hover(&mut editor, needle);
        assert!(text.contains(words) && !text.ends_with('\n'), "{needle}: {text}");
    }
    assert_eq!(editor.ask("hover", NAME, "\"ta^ken"), Json::Null);
}

#[test]
fn groups_their_variables_and_goals_are_followed() {
    let mut editor = Editor::with(&[]);
    let text = "goal win(who) = 0.5\n\
                Line:\n  Group: hello(Who)\n  Text: Hello, Who.\n\
                Line:\n  Condition: win(Who) > 0\n  Text: Well met.\n\
                Rule a:\n  Pre: .anyOther(Who)\n  Action: say(.line(hello(Who)))\n  Add: .appraise(win(.me), 0.1)\n";
    editor.write(NAME, text);
    assert_eq!(editor.places("definition", NAME, ".line(^hello"), ["inn/inn.rules:3 hello"]);
    assert_eq!(editor.places("definition", NAME, "win(^Who"), ["inn/inn.rules:3 Who"]);
    let uses = ["inn/inn.rules:3 Who", "inn/inn.rules:6 Who"];
    assert_eq!(editor.places("references", NAME, "Group: hello(^Who"), uses);
    assert!(hover(&mut editor, ".line(^hello").contains("- line `Hello, Who.`"));
    assert!(hover(&mut editor, "goal ^win").contains("**Changed by**\n- rule `a`, Add"));
}

#[test]
fn a_name_in_a_workbook_is_told_by_its_cell() {
    let mut editor = Editor::with(&[]);
    editor.desk.write("inn/cafe.xlsx", std::fs::read(project("scripts/cafe/cafe.xlsx")).unwrap());
    editor.write(NAME, "include cafe\nRule a:\n  Role: waiter\n");
    let text = hover(&mut editor, "^waiter");
    assert!(text.contains("**Declared by**\n- role `waiter`, `cafe.xlsx "), "{text}");
    let target = editor.ask("definition", NAME, "^waiter");
    assert!(target[0]["uri"].as_str().unwrap().ends_with("/inn/cafe.xlsx"));
}

#[test]
fn the_outline_lists_rules_and_declared_names() {
    let mut editor = inn();
    let outline = editor.ask_at("documentSymbol", NAME, Json::Null);
    let titles =
        outline.as_array().unwrap().iter().map(|it| editor.marked(NAME, &it["selectionRange"]));
    assert_eq!(titles.collect::<Vec<_>>(), ["sit", "take", "go"]);
    assert_eq!(
        editor.marked(NAME, &outline[2]["range"]),
        INN[INN.find("Rule go").unwrap()..].trim()
    );
}

#[test]
fn a_task_leads_to_its_ways_and_a_then_to_its_group() {
    let script = "Rule:\n  Action: .do(fetch(flour)), .converse(ask)\nRule:\n  Task: fetch(Item)\n  Action: buy(Item)\n  Terminate: done
Line:\n  Group: ask\n  Text: Well?\n  Then: reply\nLine:\n  Group: reply\n  Text: No.\n";
    let mut editor = Editor::with(&[("a.rules", script)]);
    editor.write("a.rules", script);
    assert_eq!(editor.findings("a.rules"), [""; 0]);
    assert_eq!(editor.places("definition", "a.rules", ".do(^fetch"), ["a.rules:4 fetch"]);
    assert_eq!(editor.places("definition", "a.rules", "(^ask"), ["a.rules:8 ask"]);
    assert_eq!(
        editor.places("references", "a.rules", "Then: ^reply"),
        ["a.rules:10 reply", "a.rules:12 reply"]
    );
}
