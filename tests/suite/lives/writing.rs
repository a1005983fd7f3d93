//! How lives are written, and what is refused.

use loiter_compiler::{Compiler, Severity};

use crate::harness::{Desk, build, load, program};

const ROUTINE: &str =
    "routine\nactor home(who, place)\nlocation stock = 0\nneed hunger(who) = 0 rising 0.1\n";

/// Asserts that the first error is at these words, and says this.
#[track_caller]
fn refuses(rules: &str, at: &str, says: &str) {
    let build = build(rules);
    let error = build.diagnostics().iter().find(|it| it.severity() == Severity::Error);
    let error = error.unwrap_or_else(|| panic!("this was accepted:\n{rules}"));
    let line = rules.lines().nth(error.place().row().unwrap() as usize - 1).unwrap();
    assert!(error.message().contains(says) && line.contains(at), "{}", error.render(false));
}

#[test]
fn mistakes_in_a_routines_rule_are_refused_at_their_cell() {
    for (cell, says) in [
        ("During: 8:00-25:00", "a day ends at 24:00"),
        ("During: 8:60-9:00", "up to 59"),
        ("During: 8:0-9:00", "takes the form"),
        ("During: 8-17", "a time to begin and a time to end"),
        ("During: 8:00", "a time to begin and a time to end"),
        ("During: 8:00-8:00", "all day or never"),
        ("During: 8:00 am", "found `am`"),
        ("Until: .between(3, 30)", "from 0:00 to 24:00"),
        ("Until: .time = 8:00", "may only be added"),
        ("Until: hunger(.me) * hunger(.me) > 0.5", "may only be added"),
        ("Until: .floor(.time) > 8", "may only be added"),
        ("Until: hunger(.me) > .waited", "may only be added"),
        ("Until: .now > 8:00", "count seconds"),
        ("Until: .waited > 30..60", "drawn at random"),
        ("Until: .resumed", "only while a line is picked"),
        ("Until: stock > 0", "a routine has none"),
        ("Until: .at(Home, open)", "not a location's fact"),
        ("Until: .at(Home, hunger(.me) > 0)", "nothing in this"),
        ("Until: .at(cottage, stock > 0)", "never a place"),
        ("Until: .at(Inn, stock > 0)", "nothing gives `Inn`"),
        ("Until: .at(Home, stock += 1)", "nothing can be changed"),
        ("Until: .where(.me, cottage)", "never a place"),
        ("Until: Home = .here", "no meaning in a routine"),
        ("Until: .roleOf(.me, guest)", "no roles"),
        ("Until: .doing(Who, eat)", "only its own"),
        ("Add: .at(Home, stock += 1)", "only when the action finishes"),
        ("Add-Deferred: .at(Home, stock) += 1", "goes inside"),
        ("Add-Deferred: .at(Home, hunger(.me) = stock)", "not a location's"),
        ("Cooldown: 1:30", "an amount is needed"),
        ("Cooldown: 60..30", "runs backward"),
        ("Cooldown: 1..2 * .minute", "not clear"),
        ("Retry: 30..60", "not known until"),
        ("Action: .visit(cottage)", "never a place"),
        ("Action: .visit(Home, 3)", "name of a role"),
        ("Action: .visit(Inn)", "nothing gives `Inn`"),
        ("Action: .wait, wave", "is ever played"),
        ("Terminate: yes", "never ends"),
        ("Interrupt: paused", "is not `yes`, `pause` or `no`"),
    ] {
        refuses(&format!("{ROUTINE}Rule:\n  Pre: home(.me, Home)\n  {cell}\n"), cell, says);
    }
    let long = vec!["wave"; 65].join(", ");
    refuses(&format!("Rule:\n  Action: {long}\n"), "Action", "more than 64");
}

#[test]
fn mistakes_in_declarations_are_refused_at_their_line() {
    for (line, says) in [
        ("routine villager", "takes no value"),
        ("offers meal", "a routine has no `offers`"),
        ("when .day > 1", "a routine has no `when`"),
        ("prop chair", "a routine has no `prop`"),
        ("Role guest:", "a routine has no roles"),
        ("need thirst(who) = 0.2", "`rising` or `falling`"),
        ("need thirst = 0.2 rising 0.1", "names its actor"),
        ("need thirst(who) = 20 rising 8", "from 0 to 1"),
        ("need hunger(who) = 0 rising 0.2", "given twice"),
        ("lasts eat", "with the time that it takes"),
        ("lasts eat = 15-30", "looks like a range"),
        ("lasts eat = 30..15", "runs backward"),
        ("lasts eat = -1", "cannot be negative"),
        ("lasts eat = 0:30", "an amount is needed"),
        ("lasts eat = 1, eat = 2", "given twice"),
        ("lasts go_to = 3", "cannot be declared"),
    ] {
        refuses(&format!("{ROUTINE}{line}\nRule:\n  Action: eat\n"), line, says);
    }
    refuses("Rule:\n  Action: eat\n  Open-To: chat\n", "Open-To", "only a routine's rule");
    refuses("when .place(meal, _)\nRule:\n  Action: eat\n", "when", "other places");
}

#[test]
fn a_need_is_the_same_in_every_script() {
    for other in ["actor hunger(who) = 0", "need hunger(who) = 0 rising 0.2"] {
        let inn = format!("{other}\nRule:\n  Action: eat\n  Add: hunger(.me) = 0\n");
        let build = Compiler::new()
            .source("day.rules", format!("{ROUTINE}Rule:\n  Action: idle\n"))
            .source("inn.rules", inn)
            .compile();
        assert!(
            build.output().is_none()
                && build.diagnostics().iter().any(|it| it.code().as_str() == "scope-conflict")
        );
    }
}

#[test]
fn a_range_is_a_random_number() {
    let code = |time: &str| {
        program(&format!("param least = 30\nRule:\n  Action: .wait({time})\n"))
            .images()
            .next()
            .unwrap()
            .clone()
    };
    for range in ["30..60", "30 .. 60", "$least..60", "0.5 * .minute..1 * .minute"] {
        assert_eq!(code(range), code(".rand(30, 60)"), "{range}");
    }
}

#[test]
fn a_routine_is_the_same_in_every_format() {
    let rules = format!(
        "{ROUTINE}lasts eat = 15..30\nparam opens = 8:30
Rule work:\n  During: $opens-12:00, 13:00 – 17:00\n  Pre: 8:00 < .time & home(.me, Home)\n  Action: wash, .visit(Home)\n  Open-To: chat, trade
Rule sleep:\n  During: 22:00 - 6:00\n  Action: eat\n  Interrupt: pause\n"
    );
    let desk = Desk::with(&[("test.rules", &rules)]);
    let images = |file: &str| {
        let program = load(&Compiler::new().path(desk.path(file)).compile()).0;
        program.images().cloned().collect::<Vec<_>>()
    };
    for (from, to) in [
        ("test.rules", "a/test.csv"),
        ("a/test.csv", "a/test.xlsx"),
        ("a/test.xlsx", "a/test.rules"),
    ] {
        desk.write("a/.keep", "");
        desk.loiter(&format!("convert {from} {to}")).fine();
        assert_eq!(images(to), images("test.rules"), "{to}");
    }
}

#[test]
fn the_new_columns_make_headers_but_change_no_older_script() {
    let rules = |csv: &str| {
        load(&Compiler::new().source("test.csv", csv).compile())
            .0
            .images()
            .next()
            .unwrap()
            .rules
            .len()
    };
    assert_eq!(rules("during,action\n8:00-9:00,wave\n"), 1);
    assert_eq!(
        rules("DECLARE,VALUE\nroutine,\n,\nDuring,Action,Open to\n8:00-9:00,wave,chat\n"),
        1
    );
    assert_eq!(rules("STATE,ACTION\ndefault,wave\n,\nduring,start\n,\n,open_to\n"), 3);
    assert_eq!(rules("During\nSTATE,ACTION\ndefault,wave\n"), 1);
    program("Rule:\n  Action: wave\n  Comment: only\n  During winter\n");
}
