use super::editor::Editor;

const NONE: [&str; 0] = [];
const HAWKER: &str = "param cry\nRule call:\n  Role: seller\n  Action: shout($cry)\n";
const FRUIT: &str = "include ../parts/hawker\nparam cry = \"Plums!\"\nRole seller:\n";

#[test]
fn findings_come_with_code_hints_and_related_places_and_go_when_mended() {
    let mut editor = Editor::with(&[]);
    let wrong = "Rule a:\n  Pre: .wated > 3\n  Action: wave\n  Action: bow\n";
    editor.write("a.rules", wrong);
    assert_eq!(editor.findings("a.rules"), ["unknown-built-in: .wated", "duplicate: bow"]);
    let found = editor.diagnostics("a.rules");
    assert_eq!(found[0]["severity"], 1);
    assert!(found[0]["message"].as_str().unwrap().ends_with("\nDid you mean `.waited`?"));
    assert_eq!(editor.place(&found[1]["relatedInformation"][0]["location"]), "a.rules:3 wave");

    editor.write("a.rules", "Rule a:\n  Pre: ready\n  Action: wave\n");
    assert_eq!(editor.findings("a.rules"), ["never-raised: ready"]);
    assert_eq!(editor.diagnostics("a.rules")[0]["severity"], 2);
    editor.write("a.rules", "Rule a:\n  Action: wave\n");
    assert_eq!(editor.findings("a.rules"), NONE);
    editor.write("a.rules", wrong);
    assert_eq!(editor.findings("a.rules").len(), 2);
    editor.close("a.rules");
    assert_eq!(editor.findings("a.rules"), NONE);
}

#[test]
fn places_are_right_past_a_byte_order_mark_wide_letters_and_comments() {
    let (mut editor, name) = (Editor::with(&[]), "mon café/市場 #1 [100%].rules");
    let text = "\u{feff}param a = \"😀\", b = $c\r\nRule é:\r\n  Action: say(\"𝄞\",  # 😀\r\n\r\n\t\"é\", Wér)\r\n";
    editor.write(name, text);
    assert_eq!(editor.findings(name), ["unknown-param: $c", "unbound-variable: Wér"]);
    assert_eq!(editor.places("references", name, "^b ="), [format!("{name}:1 b")]);
}

#[test]
fn a_part_is_checked_through_includers_that_are_not_open() {
    let mut editor = Editor::with(&[("parts/hawker.rules", HAWKER), ("town/fruit.rules", FRUIT)]);
    editor.open("parts/hawker.rules");
    assert_eq!(editor.findings("parts/hawker.rules"), NONE);
    editor.write("parts/hawker.rules", &HAWKER.replace("seller", "sellr"));
    assert_eq!(editor.findings("parts/hawker.rules"), ["unknown-role: sellr"]);
    editor.write("town/fruit.rules", &FRUIT.replace("seller", "sellr"));
    assert_eq!(editor.findings("parts/hawker.rules"), NONE);
}

#[test]
fn an_includer_follows_the_buffer_of_its_part_and_then_the_disk() {
    let mut editor = Editor::with(&[("town/fruit.rules", FRUIT)]);
    editor.open("town/fruit.rules");
    assert_eq!(editor.findings("town/fruit.rules"), ["unknown-script: ../parts/hawker"]);
    editor.write("parts/hawker.rules", HAWKER);
    assert_eq!(editor.findings("town/fruit.rules"), NONE);
    editor.write("parts/hawker.rules", &format!("param pitch\n{HAWKER}"));
    assert_eq!(editor.findings("town/fruit.rules"), ["unfilled-param: ../parts/hawker"]);
    editor.desk.write("parts/hawker.rules", HAWKER);
    editor.close("parts/hawker.rules");
    assert_eq!(editor.findings("town/fruit.rules"), NONE);
}

#[test]
fn a_table_that_another_program_saves_is_read_again_unasked() {
    let mut editor = Editor::with(&[("base.csv", "RULE,ACTION\na,wave\n")]);
    editor.write("a.rules", "include base\n");
    assert_eq!(editor.findings("a.rules"), NONE);
    editor.desk.write("base.csv", "RULE,ACTION\n\"a\nb\",\"say(\"\"é\"\", Who)\"\n");
    assert_eq!(editor.receive()["method"], "textDocument/publishDiagnostics");
    assert_eq!(editor.findings("base.csv"), ["unbound-variable: Who"]);
    assert_eq!(editor.findings("a.rules"), ["unbound-variable: base"]);
    let echo = &editor.diagnostics("a.rules")[0]["message"];
    assert!(echo.as_str().unwrap().starts_with("in base.csv: B2: "), "{echo}");
    editor.write("a.rules", "Rule a:\n  Action: wave\n");
    assert_eq!(editor.findings("base.csv"), NONE);
}

#[test]
fn an_included_file_is_noticed_when_it_is_made_and_when_it_is_deleted() {
    let mut editor = Editor::with(&[]);
    editor.write("a.rules", "include base\n");
    assert_eq!(editor.findings("a.rules"), ["unknown-script: base"]);
    editor.desk.write("base.rules", "Rule a:\n  Action: wave\n");
    assert_eq!(editor.findings("a.rules"), NONE);
    std::fs::remove_file(editor.desk.path("base.rules")).unwrap();
    assert_eq!(editor.findings("a.rules"), ["unknown-script: base"]);
    assert_eq!(editor.findings("base.rules"), NONE);
}

#[test]
fn scripts_that_no_include_ties_together_are_kept_apart() {
    let mut editor = Editor::with(&[("prices.csv", "bun,3\n"), ("broken.rules", "?")]);
    for name in ["a/scene.rules", "b/scene.rules"] {
        editor.write(name, "Rule a:\n  Action: wave\n");
    }
    for name in ["a/scene.rules", "b/scene.rules", "prices.csv", "broken.rules"] {
        assert_eq!(editor.findings(name), NONE);
    }
}

#[test]
fn an_include_cycle_is_told_and_hangs_nothing() {
    let mut editor = Editor::with(&[("b.rules", "include a\nprop chair\n")]);
    editor.write("a.rules", "include b\nwhen chair(_)\n");
    assert!(editor.findings("a.rules").contains(&"include-cycle: b".to_owned()));
    assert_eq!(editor.places("definition", "a.rules", "^chair"), ["b.rules:2 chair"]);
}

#[test]
fn an_included_file_is_read_in_the_stated_encoding() {
    let mut editor = Editor::started("lsp --encoding macintosh", &[]);
    editor.request("initialize", serde_json::json!({}));
    editor.desk.write("base.csv", b"ROLE,MIN\ninvit\x8e,1\n");
    editor.write("a.rules", "include base\nRule a:\n  Role: invité\n  Action: wave\n");
    assert_eq!(editor.findings("a.rules"), NONE);
    let declared = editor.ask("definition", "a.rules", "^invité");
    assert_eq!(declared[0]["range"]["start"]["line"], 1);
}
