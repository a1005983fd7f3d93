//! Numbers and names inside a cell.

use super::{assert_refused, assert_same, bytecode, compile};

fn rule(keys: &str) -> String {
    format!("scene cups = 0\nRule:\n  {keys}\n  Next-State: default\n")
}

#[test]
fn a_range_is_refused_with_what_can_stand_there() {
    for (key, advice) in [
        ("Cooldown: 30-60", "write `30..60`"),
        ("Cooldown: 30 – 60", "write `30..60`"),
        ("Cooldown: 0.5-1.5", "write `0.5..1.5`"),
        ("Cooldown: 1-2 * .minute", "write `.rand(1, 2) * .minute`"),
        ("Cooldown: (1 - 2) * .minute", "write `1..2`"),
        ("Action: .wait(5-10)", "write `5..10`"),
        ("Action: .wait(5 - 10)", "write `5..10`"),
        ("Action: pay(5-10)", "write `5..10`"),
        ("Add: cups += 1-3", "write `1..3`"),
        ("Weight: 1-3", "one number"),
        ("Weight: 1 - 3", "one number"),
        ("Weight: 10%-20%", "one number"),
        ("Weight: 10 % - 20 %", "one number"),
        ("Action: pay(10%-20%)", "write `10%..20%`"),
        ("Action: pay(10-20%)", "write `10%..20%`"),
        ("Score: 1-3", "one number"),
        ("Retry: 5-10", "Only one number"),
        ("Pre: cups = 9-17", "`X >= 9 & X <= 17`"),
    ] {
        assert_refused("a.rules", &rule(key), "bad-value 3", advice);
    }
    for (first, line, advice) in [
        ("cooldown 30 - 60", 1, "write `30..60`"),
        ("param pause = 30-60", 1, "Only one number"),
        ("location stock = 3-5", 1, "Only one number"),
        ("Role a:\n  Min: 1-3", 2, "`MIN` and `MAX`"),
        ("Role a:\n  Rejoin: 30 - 60", 2, "Only one number"),
        ("Line:\n  Cooldown: 30-60\n  Group: a\n  Text: Hi.", 2, "Only one number"),
        ("param pause = 30 - 60\nRule:\n  Cooldown: $pause", 3, "`$pause` is `30 - 60`"),
        ("param a = 1, b = 2\nRule:\n  Cooldown: $a-$b", 3, "`$a..$b`"),
    ] {
        assert_refused(
            "a.rules",
            &format!("{first}\n{}", rule("Action: wave")),
            &format!("bad-value {line}"),
            advice,
        );
    }
}

#[test]
fn a_subtraction_is_still_worked_out() {
    for (sum, plain) in [
        ("Cooldown: 60-30", "Cooldown: 30"),
        ("Cooldown: 1-2+5", "Cooldown: 4"),
        ("Cooldown: 3*2-5", "Cooldown: 1"),
        ("Cooldown: .minute - 10", "Cooldown: 50"),
        ("Add: cups = 3 - 5", "Add: cups = -2"),
        ("Score: 1 - 3", "Score: -2"),
        ("Weight: 1-2*cups", "Weight: 1 - 2 * cups"),
    ] {
        assert_same("a.rules", &rule(sum), &rule(plain));
    }
    let less = |weight| format!("param keen = 1\n{}", rule(weight));
    assert_same("a.rules", &less("Weight: $keen - 3"), &less("Weight: -2"));
}

#[test]
fn a_percentage_is_hundredths_and_a_remainder_is_still_one() {
    for (typed, plain) in [
        ("Weight: 7%", "Weight: 0.07"),
        ("Weight: 12,5\u{a0}%", "Weight: 0.125"),
        ("Score: -25%", "Score: -0.25"),
        ("Score: -2,5", "Score: -2.5"),
        ("Weight: 50% * cups", "Weight: 0.5 * cups"),
        ("Action: pay(10%, 5)", "Action: pay(0.1, 5)"),
        ("Add: cups += 10%\n    paid", "Add: cups += 0.1, paid"),
        ("Weight: 100% - 25%", "Weight: 0.75"),
        ("Weight: 1 - 25%", "Weight: 0.75"),
        ("Score: 7%-3", "Score: -2"),
        ("Weight: 7%4", "Weight: 3"),
        ("Weight: 7% 4", "Weight: 3"),
        ("Score: 7 % -3", "Score: -2"),
    ] {
        assert_same("a.rules", &rule(typed), &rule(plain));
    }
    assert_same(
        "a.rules",
        &format!("fading 90%\n{}", rule("")),
        &format!("fading 0.9\n{}", rule("")),
    );
    assert_refused("a.rules", &rule("Weight: 50% - cups"), "syntax 3", "`(50%)`");
}

#[test]
fn a_point_before_three_digits_is_refused_where_commas_are_decimal() {
    for (name, content, cell) in [
        ("a.csv", "ACTION;RETRY\nwave;1.125\n", "B2"),
        ("a.csv", "ACTION;SCORE\nwave;-12.000\n", "B2"),
        ("a.csv", "ACTION;RULE\n.wait(1.500);rest\n", "A2"),
        ("a.csv", "DECLARE;VALUE\nlocation;gold = 1.000\n", "B2"),
        ("a.csv", "ACTION,WEIGHT\nwave,1.500\nnod,\"2,5\"\n", "B2"),
        ("a.tsv", "ACTION\tCOOLDOWN\nwave\t1.500\n\nDECLARE\tVALUE\ncooldown\t0,5\n", "B2"),
        ("a.rules", "Rule:\n  Cooldown: 1.500\n  Retry: 2,5\n", "2"),
    ] {
        assert_refused(name, content, &format!("syntax {cell}"), "the one that you mean");
    }
    assert_same("a.csv", "ACTION,COOLDOWN\nwave,1.500\n", "ACTION,COOLDOWN\nwave,1.5\n");
    assert_same(
        "a.csv",
        "ACTION;COOLDOWN;RETRY\n.wait(1.125);0.500;1.1250\n",
        "ACTION,COOLDOWN,RETRY\n.wait(1.125),0.5,1.125\n",
    );
    bytecode(&compile("a.csv", "RULE;ACTION\n1.500;say(.line(a))\n\nGROUP;TEXT\na;1.500 Taler\n"));
}

#[test]
fn a_workbooks_own_number_is_never_in_doubt() {
    let book = |as_text: bool| {
        let mut book = rust_xlsxwriter::Workbook::new();
        let sheet = book.add_worksheet();
        sheet
            .write_row_matrix(0, 0, [["ACTION", "RETRY", "COOLDOWN"], ["wave", "2,5", "1.125"]])
            .unwrap();
        if !as_text {
            sheet.write(1, 2, 1.125).unwrap();
        }
        compile("a.xlsx", book.save_to_buffer().unwrap())
    };
    assert!(book(false).output().is_some() && book(true).output().is_none());
}

#[test]
fn two_words_are_never_taken_for_one_name() {
    for [one, other] in [["maße", "masse"], ["Maße", "Masse"], ["kır", "kir"], ["KIR", "KİR"]] {
        for (script, line) in [
            (format!("Rule:\n  Action: {one}\nRule:\n  Action: {other}\n"), 4),
            (format!("Rule:\n  State: {one}\n  Next-State: {other}\n"), 3),
            (format!("scene {one} = 0\nRule:\n  Add: {other} += 1\n"), 3),
            (format!("scene x{one} = 0\nRule:\n  Action: pay(x{other})\n"), 3),
            (format!("param {one} = 1\nRule:\n  Action: pay(${other})\n"), 3),
            (format!("param {one} = 1\nparam {other} = 2\n"), 2),
            (format!("Rule:\n  Pre: .any(X{one})\n  Action: greet(X{other})\n"), 3),
        ] {
            assert_refused(
                "a.rules",
                &script,
                &format!("name-collision {line}"),
                "spelt differently",
            );
        }
    }
    let acting = |names: &[&str]| {
        names.iter().map(|name| format!("Rule:\n  Action: {name}\n")).collect::<String>()
    };
    assert_refused("a.rules", &acting(&["SINIR", "sınır", "sinir"]), "name-collision 6", "`sınır`");
    let two_files = loiter_compiler::Compiler::new()
        .source("a.rules", acting(&["maße"]))
        .source("b.rules", acting(&["masse"]));
    assert!(two_files.compile().output().is_none());
}

#[test]
fn letter_case_alone_still_makes_no_second_name() {
    for [one, other] in [
        ["Seat", "seat"],
        ["STRASSE", "straße"],
        ["Işık", "ışık"],
        ["İzmir", "izmir"],
        ["ΟΔΟΣ", "οδος"],
        ["café", "CAFE\u{301}"],
    ] {
        let script =
            |second| format!("Rule:\n  Action: {one}\n  Cooldown: 5\nRule:\n  Action: {second}\n");
        assert_same("a.rules", &script(other), &script(one));
    }
}
