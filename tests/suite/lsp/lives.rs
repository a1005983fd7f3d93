//! Routines and places name each other's offers, roles and needs with no include between them.

use super::editor::Editor;

const INN: &str = "offers meal, ale\nneed hunger(who) = 0.2 rising 0.1\nlocation bread = 0\nRole guest:\n  Max: 4\n\
                   Rule eat:\n  Role: guest\n  Action: eat\n  Add-Deferred: hunger(.me) = 0\n";
const DAY: &str =
    "routine\nneed hunger(who) = 0.2 rising 0.1\nlocation bread = 0, open\nparam noon = 12:00
Rule dine:
  During: $noon-14:00
  Pre: hunger(.me) > 0.5 & .place(meal, Inn) & .at(Inn, bread > 0)
  Action: .visit(Inn, guest)
  Add-Deferred: .at(Inn, bread -= 1)
  Del-Deferred: .at(Inn, open)
  Open-To: ale
";

fn village() -> Editor {
    let mut editor = Editor::with(&[("inn.rules", INN), ("day.rules", DAY)]);
    editor.write("day.rules", DAY);
    editor
}

#[test]
fn offers_roles_and_needs_are_followed_between_a_routine_and_its_places() {
    let mut editor = village();
    assert_eq!(editor.findings("day.rules"), [""; 0]);
    for (needle, place) in [
        ("^meal", "inn.rules:1 meal"),
        ("To: ^ale", "inn.rules:1 ale"),
        ("^guest", "inn.rules:4 guest"),
        ("$^noon", "day.rules:4 noon"),
    ] {
        assert_eq!(editor.places("definition", "day.rules", needle), [place], "{needle}");
    }
    let hunger = ["day.rules:2", "day.rules:7", "inn.rules:2", "inn.rules:9"];
    assert_eq!(
        editor.places("references", "day.rules", "^hunger(.me)"),
        hunger.map(|it| format!("{it} hunger"))
    );
    editor.write("inn.rules", INN);
    let guest = ["day.rules:8 guest", "inn.rules:4 guest", "inn.rules:7 guest"];
    assert_eq!(editor.places("references", "inn.rules", "Role ^guest"), guest);
}

#[test]
fn hover_tells_who_makes_an_offer_and_who_changes_a_place_from_afar() {
    let mut editor = village();
    for (needle, words) in [
        (
            "^meal",
            "**Made by**\n- `offers meal, ale`, `inn.rules:1`\n\n**Looked for by**\n- rule `dine`",
        ),
        ("^bread > 0", "**Changed by**\n- rule `dine`, Add-Deferred"),
        ("Inn, ^open", "**Consumed by**\n- rule `dine`, Del-Deferred"),
        (".^visit", "`.visit(Place, [role])`"),
        ("^During", "`During`\n\n"),
    ] {
        let hover = editor.ask("hover", "day.rules", needle);
        assert!(hover["contents"]["value"].as_str().unwrap().contains(words), "{needle}: {hover}");
    }
}

#[test]
fn completion_knows_the_words_of_lives() {
    let mut editor = village();
    for (typed, wanted, unwanted) in [
        ("Rule b:\n  ^", "During Open-To", "meal"),
        ("Rule b:\n  Pre: .place(^", "meal ale", "guest bread"),
        ("Rule b:\n  Open-To: ^", "meal ale", "guest .me"),
        ("Rule b:\n  Action: wash, ^", ".visit .wait", ".at"),
        ("Rule b:\n  Action: .visit(P, ^", "guest", "meal"),
        ("Rule b:\n  Pre: ^", ".place .at .between .time hunger", ".visit"),
        ("Rule b:\n  Add-Deferred: ^", ".at hunger", ".place"),
        ("Rule b:\n  Add: ^", "hunger", ".at"),
        ("Rule b:\n  Add-Deferred: .at(P, ^", "bread open", ".place"),
        ("Rule b:\n  During: ^", "$noon", "hunger .me"),
        ("Rule b:\n  Interrupt: ^", "pause yes", "failed"),
        ("need rest(who) = 1 ^", "rising falling", "walk"),
        ("lasts carry = ^", "walk", "falling"),
    ] {
        let text = format!("{DAY}{typed}");
        editor.write("day.rules", &text.replace('^', ""));
        let items = editor.ask("completion", "day.rules", &text);
        let labels: Vec<_> =
            items.as_array().unwrap().iter().map(|it| it["label"].as_str().unwrap()).collect();
        let offers = |word| labels.contains(&word);
        assert!(
            wanted.split(' ').all(offers) && !unwanted.split(' ').any(offers),
            "{typed}\n{labels:?}"
        );
    }
}
