use serde_json::Value as Json;

use super::editor::Editor;

const BASE: &str = "prop chair\nlocation cups = 3\nparam price = 2\naction sit(seat), wave\n\
                    Role guest:\n  Tags: adult\n\
                    Rule a:\n  Pre: chair(Other)\n  Add: taken(Other, soup)\n  Next-State: seated\n";

fn items(editor: &mut Editor, typed: &str) -> Vec<Json> {
    let text = format!("include base\n{typed}");
    editor.write("a.rules", &text.replace('^', ""));
    editor.ask("completion", "a.rules", &text).as_array().unwrap().clone()
}

/// Each case is what is typed, what must be offered, and what must not.
fn check(cases: &[(&str, &str, &str)]) {
    let mut editor = Editor::with(&[("base.rules", BASE), ("apart.rules", "scene secret\n")]);
    for (typed, wanted, unwanted) in cases {
        let items = items(&mut editor, typed);
        let labels: Vec<&str> = items.iter().map(|it| it["label"].as_str().unwrap()).collect();
        let offers = |word| labels.contains(&word);
        assert!(wanted.split_whitespace().all(offers), "{typed}\n{labels:?}");
        assert!(!unwanted.split_whitespace().any(offers), "{typed}\n{labels:?}");
        assert_eq!(wanted.is_empty(), labels.is_empty(), "{typed}\n{labels:?}");
    }
}

#[test]
fn a_line_begins_with_a_record_a_declaration_or_a_key_that_is_still_free() {
    check(&[
        ("^", "Rule Role prop include", "Pre taken"),
        ("loc^", "location", "Action"),
        ("Rule b:\n  ^", "Pre Action Next-State Role Comment", "Min Rule prop"),
        ("Rule b:\n  Pre: x\n  Next-^\n  Add: y", "Next-State Action", "Pre Add taken"),
        ("Rule b:\n  Act^ion: wave", "Action", "wave"),
        ("Role b:\n  ^", "Min Tags Start", "Pre Role"),
    ]);
}

#[test]
fn a_cell_offers_what_fits_its_column() {
    check(&[
        ("Rule b:\n  Role: ^", "guest any", "seated taken"),
        ("Rule b:\n  State: closing, ^", "seated default any", "guest"),
        ("Rule b:\n  Next-State: s^", "seated default", "any s"),
        ("Rule b:\n  Action: ^", "sit wave .wait", "taken .me"),
        ("Rule b:\n  Pre: ^", "taken chair cups .closestOf $price", "sit .wait Other secret"),
        ("Rule b:\n  Add: ^", "taken cups", "chair .any"),
        ("Rule b:\n  Del: tak^", "taken", "cups chair tak"),
        ("Rule b:\n  Add: cups += ^", "$price .rand cups", "taken"),
        ("Rule b:\n  Terminate: ^", "yes scene", "taken"),
        ("Role b:\n  Tags: !^", "adult", "guest"),
        ("Role b:\n  Tags: $^", "$price", "adult"),
        ("include ^", "apart", "a"),
        ("allow never-^", "never-raised", "syntax"),
        ("param ^", "price", "$price"),
    ]);
}

#[test]
fn an_unfinished_condition_offers_what_fits_the_argument() {
    check(&[
        ("Rule b:\n  Pre: chair(Seat) & !taken(^", "Seat soup .me", "Other taken .any"),
        ("Rule b:\n  Action: sit(S^\n  Pre: chair(Seat", "Seat", "S"),
        ("Rule b:\n  Pre: .roleOf(X, ^", "guest", "any seated"),
        ("Rule b:\n  Pre: .doing(X, ^)", "sit", "guest .wait"),
        ("Rule b:\n  Pre: closestOf(^", "chair", "cups"),
        ("Rule b:\n  Pre: .count(chair(X) & ^", "taken X", "soup"),
        ("Rule b:\n  Pre: chair(X & ^", "taken", "soup"),
        ("Rule b:\n  Pre: cups > ^", "$price .now", "taken"),
        ("Rule b:\n  Pre: .^", ".oldest .me", "taken $price"),
        ("Rule b:\n  Pre: chair(X) &\n  ^", "taken", "Action"),
        ("Rule b:\n  Pre: chair(X)\n    ta^", "taken", "Action"),
    ]);
}

#[test]
fn lines_and_feelings_offer_their_own_names() {
    check(&[
        ("Li^", "Line liking", "Text"),
        ("Line:\n  ^", "Group Text Condition Cooldown", "Id Pre"),
        ("Line:\n  Group: hello(Who)\nLine:\n  Condition: taken(^", "Who", "Other .line"),
        ("Line:\n  Group: hello(Who)\nRule b:\n  Action: sit(.^", ".line", "Who .appraise"),
        ("Line:\n  Group: hello(Who)\nRule b:\n  Action: sit(.line(^", "hello", "Who cups"),
        ("Line:\n  Text: Well.^", "", ""),
        ("Rule b:\n  Add: .^", ".appraise .reappraise", ".me"),
        ("goal win(who) = 1\nRule b:\n  Add: .appraise(^", "win", "cups taken"),
        ("Rule b:\n  Score: .feels(.me, ^", "anger joy", "pleasure cups"),
        ("Rule b:\n  Pre: .mood(.me, ^", "pleasure", "anger"),
    ]);
}

#[test]
fn texts_comments_numbers_and_titles_offer_nothing() {
    let places = [
        "# a.^",
        "Rule b^",
        "Rule b^:",
        "Rule b:\n  Action: say(\"Hi.^\")",
        "Rule b:\n  Action: say(\"Hi.^",
    ];
    check(&places.map(|typed| (typed, "", "")));
    check(&[("Rule b:\n  Pre: a # b.^", "", ""), ("Rule b:\n  Retry: 0.^", "", "")]);
}

#[test]
fn a_suggestion_replaces_what_is_typed_of_it() {
    let mut editor = Editor::with(&[("base.rules", BASE)]);
    for (typed, label, replaced, new) in [
        ("Rule b:\n  Pre: X = \"😀\" & .clo^", ".closestOf", ".clo", ".closestOf"),
        ("Rule b:\n  Retry: $^", "$price", "$", "$price"),
        ("Rule b:\n  Next-S^", "Next-State", "Next-S", "Next-State: "),
        ("Rule b:\n  Nex^: seated", "Next-State", "Nex", "Next-State"),
    ] {
        let item = items(&mut editor, typed).into_iter().find(|it| it["label"] == label).unwrap();
        assert_eq!(editor.marked("a.rules", &item["textEdit"]["range"]), replaced);
        assert_eq!(item["textEdit"]["newText"], new);
    }
}
