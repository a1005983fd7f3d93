//! What a stage is warned of when it is set beside its scripts, and what it is not.

use serde_json::json;

use crate::harness::{Desk, Ran, listing, loiter_in, project};

fn example(arguments: &str) -> Ran {
    loiter_in(&project("tests/inputs"), arguments)
}

fn messages(ran: &Ran) -> Vec<String> {
    ran.json().iter().map(|found| found["message"].as_str().unwrap().to_owned()).collect()
}

/// `keys` stand at the top of a stage with one location, which has a bench, and the actor `ana`.
fn stage(keys: &str, ana: &str) -> String {
    format!(
        "scripts = ['a.rules']\n{keys}\n[[location]]\nname = 'l'\n\
         props = [{{ name = 'oak', kind = 'bench' }}]\n[[actor]]\nname = 'ana'\n{ana}"
    )
}

fn warnings(rules: &str, keys: &str, ana: &str) -> Vec<String> {
    let desk = Desk::with(&[("a.rules", rules), ("a.stage.toml", &stage(keys, ana))]);
    messages(&desk.loiter("check . --format json"))
}

fn asking(declarations: &str, condition: &str) -> String {
    format!("{declarations}\nRule:\n  Pre: {condition}\n  Action: nod\n")
}

#[test]
fn each_silent_name_is_found_at_its_line_with_its_cell() {
    let ran = example("check silent-names --format json");
    let found = ran.json().into_iter().map(|it| json!([it["code"], it["line"], it["message"]]));
    let expected = [
        (16, "the stage has the tag `outdoor`, but a.rules:7 has `outdoors`"),
        (
            13,
            "a.rules:4 compares an actor or a prop with the word `henry`, and the two are never equal",
        ),
        (3, "the stage has the word `rain`, but a.rules:7 has `rian`"),
    ];
    assert_eq!(found.collect::<Vec<_>>(), expected.map(|it| json!(["stage-mismatch", it.0, it.1])));
    assert_eq!(ran.status, 1);
    example("run silent-names").refused(0, "3 warnings");
}

#[test]
fn why_not_tells_an_actor_from_a_word_and_two_numbers_that_round_alike() {
    let told = example("run silent-names --why hal@1").out;
    assert!(told.contains("it compares the actor henry with the word henry"), "{told}");
    let rules = "actor likes(who, whom)\nscene n = 0.30001\nRule:\n  Pre: likes(.me, ana)\n  \
        Action: nod\nRule:\n  Pre: n = 0.3\n  Action: bow\n  Add: n += 1\n";
    let stage = stage("", "facts = ['likes(ana, ana)']");
    let told =
        Desk::with(&[("a.rules", rules), ("a.stage.toml", &stage)]).loiter("run . --why ana@1");
    assert!(told.out.contains("is false: `ana` is a word here"), "{told:?}");
    assert!(told.out.contains("it compares 0.30001 with 0.3"), "{told:?}");
}

#[test]
fn a_slip_is_found_on_either_side_and_wherever_the_name_stands() {
    let (weather, rain) = ("world weather(kind)", "facts = ['weather(rain)']");
    let stock = "location stock(item) = 0\nstart sells(soup)";
    for (declarations, condition, keys, ana, words) in [
        (weather, "weather(rain)", "facts = ['weather(rian)']", "", "`rian`"),
        (weather, "weather(rain) | !weather(rian)", rain, "", "`rian`"),
        (weather, "weather(W) & W = rian", rain, "", "`rian`"),
        ("world weather(kind)\nwhen weather(rian)", "1 < 2", rain, "", "`rian`"),
        (
            "event sold(item)",
            "sold(suop)",
            "event = [{ time = 1, raise = 'sold(soup)' }]",
            "",
            "`suop`",
        ),
        (stock, "sells(I) & stock(I) > 0", "facts = ['stock(suop) = 3']", "", "`suop`"),
        ("", ".hasTag(.me, thief)", "", "", "the tag `thief`, which nobody here has"),
        ("", "!.hasTag(.me, chlid)", "", "tags = ['child']", "`chlid`"),
        ("Role r:\n  Tags: !chlid", "1 < 2", "", "tags = ['child']", "`chlid`"),
        ("prop bench", "bench(B) & B = oak", "", "", "the word `oak`"),
        ("", ".anyOther(O) & O != ana", "", "", "the word `ana`"),
        ("param boss = ana", ".me = $boss", "", "", "the word `ana`"),
        ("", ".stateOf(ana, default)", "", "", "the word `ana`"),
        ("actor hunger(who) = 0", "hunger(ana) > 1", "", "", "the word `ana`"),
        ("world mayor(who)", "mayor(ana)", "facts = ['mayor(ana)']", "", "the word `ana`"),
        ("world mayor(who)", "mayor(M) & M = ana", "facts = ['mayor(ana)']", "", "the word `ana`"),
        ("world mayor(who)", "mayor(.me)", "facts = ['mayor(aan)']", "", "`aan` is no actor"),
    ] {
        let found = warnings(&asking(declarations, condition), keys, ana);
        assert!(found.len() == 1 && found[0].contains(words), "{condition}: {found:?}");
    }
}

#[test]
fn a_stage_that_tries_only_a_part_of_its_script_is_left_alone() {
    let (weather, dish) = ("world weather(kind)", "world dish(kind)");
    for (declarations, condition, keys, ana) in [
        (weather, "weather(rain)", "facts = ['weather(sunny)']", ""),
        (weather, "weather(rain)", "", ""),
        (dish, "dish(beef) | dish(beer)", "facts = ['dish(beef)']", ""),
        (dish, "dish(set1)", "facts = ['dish(set2)']", ""),
        (dish, "dish(north)", "facts = ['dish(south)']", ""),
        ("", "!.hasTag(.me, child)", "", "tags = ['bold']"),
        ("Role r:\nRole bard:\n  Min: 0\n  Tags: bard", "1 < 2", "", ""),
        ("Role ana:", ".roleOf(.me, R) & R = ana", "", ""),
        ("", ".hasTag(.me, ana)", "", "tags = ['ana']"),
        ("param boss = nobody", ".anyOther(O) & O != $boss", "", ""),
        ("", ".hasTag(.me, thief)", "allow = ['thief']", ""),
    ] {
        assert_eq!(warnings(&asking(declarations, condition), keys, ana), [""; 0], "{condition}");
    }
    let two = "Rule:\n  Action: pay\n  Cooldown: 9\nRule:\n  Action: pray\n";
    assert_eq!(warnings(two, "actions = { pay = 3 }", ""), [""; 0]);
}

#[test]
fn no_conformance_case_gets_a_warning_about_its_stage() {
    for case in listing("tests/conformance") {
        let found = loiter_in(&case, "check case.stage.toml --format json").json();
        assert!(found.iter().all(|it| it["file"] != "case.stage.toml"), "{case:?}: {found:?}");
    }
}

#[test]
fn one_stage_may_try_what_another_leaves_out() {
    let desk = Desk::with(&[
        ("a.rules", &asking("", ".hasTag(.me, thief)")),
        ("calm.stage.toml", &stage("", "")),
        ("theft.stage.toml", &stage("", "tags = ['thief']")),
    ]);
    desk.loiter("check .").fine();
    assert_eq!(desk.loiter("check calm.stage.toml").status, 1);
}

#[test]
fn nothing_passes_where_nothing_plays_and_each_typo_is_named() {
    for command in ["check", "rehearse", "verify"] {
        let ran = example(&format!("{command} nothing-plays"));
        let told = ran.out + &ran.err;
        assert_eq!(ran.status, 1, "{told}");
        for words in ["never-plays", "tag `inkeeper`", "prop `stol`", "action `drnik`"] {
            assert!(told.contains(words), "{command}: {told}");
        }
        assert!(!told.contains("holds  "), "{told}");
    }
    example("run nothing-plays").refused(0, "never-plays");
}

#[test]
fn nothing_passes_whatever_keeps_the_scene_from_starting() {
    for (declarations, ana, words) in [
        ("", "at = [99, 0]", "0 actors in reach"),
        ("Role pair:\n  Min: 2", "", "1 actor in reach, where the role `pair` needs 2"),
        ("Role one:\nRole other:", "", "fewer than the 2 actors"),
        ("Role host:\n  Tags: innkeeper", "tags = ['barman']", "The stage has `barman`"),
        ("prop stool", "", "no prop of the kind `stool`"),
    ] {
        let rules = asking(declarations, "1 < 2");
        let desk = Desk::with(&[("a.rules", &rules), ("a.stage.toml", &stage("", ana))]);
        let checked = desk.loiter("check .");
        assert!(checked.status == 1 && checked.out.contains(words), "{checked:#?}");
        assert_eq!(["rehearse .", "verify ."].map(|it| desk.loiter(it).status), [1, 1]);
    }
    let rules = asking("world rain\nwhen rain", "1 < 2");
    let desk = Desk::with(&[("a.rules", &rules), ("a.stage.toml", &stage("", ""))]);
    assert_eq!(["rehearse .", "verify ."].map(|it| desk.loiter(it).status), [1, 3]);
}

#[test]
fn nothing_passes_where_no_location_offers_a_script() {
    for location in ["", "location = [{ name = 'l', scripts = [] }]"] {
        let stage = format!("scripts = ['a.rules']\nactor = [{{ name = 'ana' }}]\n{location}");
        let desk = Desk::with(&[("a.rules", &asking("", "1 < 2")), ("a.stage.toml", &stage)]);
        assert_eq!(
            ["check .", "rehearse .", "verify ."].map(|it| desk.loiter(it).status),
            [1, 1, 2]
        );
    }
}

#[test]
fn a_script_that_plays_does_not_hide_one_that_cannot() {
    let with = |keys: &str, role: &str| {
        let stage = stage(keys, "tags = ['singr']").replace("'a.rules'", "'a.rules', 'b.rules'");
        let (a, b) = (asking("", "1 < 2"), asking(role, "1 < 2"));
        let desk = Desk::with(&[("a.rules", &a), ("b.rules", &b), ("a.stage.toml", &stage)]);
        ["check .", "rehearse .", "verify ."].map(|command| desk.loiter(command).status)
    };
    assert_eq!(with("", "Role solo:\n  Tags: singer"), [1, 1, 1]);
    assert_eq!(
        with("", "Role duet:\n  Min: 2"),
        [0, 0, 3],
        "no name is wrong, but nothing is proved"
    );
    assert_eq!(with("allow = ['b']", "Role duet:\n  Min: 2"), [0, 0, 0]);
}
