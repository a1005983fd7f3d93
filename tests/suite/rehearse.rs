//! `loiter rehearse`: its figures are those of the runs that `loiter run` plays.

mod passing;

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use crate::harness::{Desk, command, loiter_in, project};

/// Works for 3 seconds, has no rule for 5, and leaves at 10.
const SHIFT: &str = "\
Rule work:
  Action: work
  Next-State: resting
Rule go home:
  State: resting
  Pre: .waited >= 5
  Action: walk_off
  Terminate: yes
Rule doze:
  Pre: .waited >= 50
  Action: doze
  Next-State: asleep
Rule wake:
  State: asleep
  Action: stretch
  Terminate: yes
";
const SHIFT_STAGE: &str = "scripts = ['shift.rules']\nseconds = 20\n\
    actions = { work = 3, walk_off = 2 }\nlocation = [{ name = 'yard' }]\nactor = [{ name = 'ana' }]";

/// Only some seeds break the `never` row, and only with more actors and time than the stage has.
const RISKY: &str = "\
location luck = 0
never luck > 0.85 & .count(.any(_)) > 1 & .now > 4

Rule gamble:
  Action: roll
  Add: luck = .rand(0, 1)
";

fn shift() -> Desk {
    Desk::with(&[("shift.rules", SHIFT), ("shift.stage.toml", SHIFT_STAGE)])
}

fn report(desk: &Desk, arguments: &str) -> Json {
    let mut lines = desk.loiter(&format!("rehearse {arguments} --format json")).fine().json();
    assert_eq!(lines.len(), 1);
    lines.remove(0)
}

fn column(list: &Json, key: &str) -> Json {
    list.as_array().unwrap().iter().map(|entry| entry[key].clone()).collect()
}

fn page(desk: &Desk, arguments: &str) -> String {
    desk.loiter(&format!("rehearse {arguments} --runs 2 --html page.html")).fine();
    String::from_utf8(desk.read("page.html")).unwrap()
}

#[test]
fn times_and_counts_are_exact() {
    let report = report(&shift(), ". --runs 4 --seed 7");
    assert_eq!(
        report["rules"][0],
        json!({"script": "shift", "rule": "work", "file": "shift.rules", "line": 1,
            "cell": "shift.rules:1", "action": "work", "fired": 4, "runs": 4})
    );
    assert_eq!(column(&report["rules"], "fired"), json!([4, 4, 0, 0]));
    assert_eq!(column(&report["states"], "state"), json!(["default", "resting", "asleep"]));
    assert_eq!(column(&report["states"], "entered"), json!([4, 4, 0]));
    assert_eq!(column(&report["states"], "seconds"), json!([12, 28, 0]));
    assert_eq!(
        column(&report["actions"], "action"),
        json!(["walk_off", "work", "doze", "stretch"])
    );
    assert_eq!(column(&report["actions"], "seconds"), json!([8, 12, 0, 0]));
    assert_eq!(column(&report["roles"], "idle_seconds"), json!([20]));
    assert_eq!(
        report["longest_idle"],
        json!({"seconds": 5, "actor": "ana", "script": "shift", "role": "any", "state": "resting",
            "seed": 7, "t": 3, "command": "loiter run . --seed 7"})
    );
}

#[test]
fn what_is_under_way_counts_until_the_run_ends() {
    let desk = shift();
    let working = report(&desk, ". --runs 1 --for 2.5");
    assert_eq!(
        working["actions"][0],
        json!({"action": "work", "started": 1, "finished": 0, "failed": 0, "cancelled": 0, "seconds": 2.5})
    );
    assert_eq!(working["longest_idle"], Json::Null);
    let resting = report(&desk, ". --runs 1 --for 7");
    assert_eq!(column(&resting["states"], "seconds"), json!([3, 4, 0]));
    assert_eq!(resting["longest_idle"]["seconds"], 4);
}

#[test]
fn the_terminal_says_what_was_never_seen() {
    let out = shift().loiter("rehearse shift.rules").fine().out;
    let expected = "\
Never seen
  rule      doze (shift.rules:9)
  rule      wake (shift.rules:13)
  state     asleep, for anyone

2 of 4 rules fired, 2 of 3 states seen, 0 faults.
";
    assert!(out.starts_with("shift.rules: 100 runs of 2 min") && out.ends_with(expected), "{out}");
}

#[test]
fn the_firings_are_those_of_run_with_the_same_seeds() {
    let cafe = project("scripts/cafe");
    let mut expected = BTreeMap::<String, u64>::new();
    for seed in 5..8 {
        let ran = loiter_in(&cafe, &format!("run . -v --format jsonl --actors 12 --seed {seed}"));
        for firing in ran.fine().events("fire") {
            *expected.entry(firing["cell"].to_string()).or_default() += 1;
        }
    }
    let ran = loiter_in(&cafe, "rehearse . --format json --actors 12 --seed 5 --runs 3").fine();
    let report = &ran.json()[0];
    let rules = report["rules"].as_array().unwrap().iter().filter(|rule| rule["fired"] != 0);
    let fired = rules.map(|rule| (rule["cell"].to_string(), rule["fired"].as_u64().unwrap()));
    assert!(expected.len() > 10 && expected.contains_key("\"E15\""));
    assert_eq!(fired.collect::<BTreeMap<_, _>>(), expected);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let desk = Desk::with(&[]);
    let [alone, together] = ["1", "5"].map(|threads| {
        let mut command = command(&project("scripts"), "rehearse shop --runs 11 --format json");
        command.arg("--html").arg(desk.path(threads)).env("RAYON_NUM_THREADS", threads);
        let output = command.output().unwrap();
        assert!(output.status.success(), "{output:?}");
        (output.stdout, desk.read(threads))
    });
    assert!(alone == together);
}

#[test]
fn a_fault_comes_with_the_command_that_shows_it() {
    let stage = "scripts = ['risky.rules']\nseconds = 2\n\
        location = [{ name = 'den' }]\nactor = [{ name = 'ana' }]";
    let desk = Desk::with(&[("risky.rules", RISKY), ("risky.stage.toml", stage)]);
    assert_eq!(report(&desk, ". --runs 40")["faults"], json!([]));

    let arguments = "rehearse . --runs 40 --for 6.5 --actors 2";
    let ran = desk.loiter(&format!("{arguments} --format json"));
    let (faults, status) = (&ran.json()[0]["faults"], ran.status);
    assert_eq!((status, column(faults, "why")), (1, json!(["never"])));
    assert_eq!(faults[0]["cell"], "risky.rules:2");
    let again = faults[0]["command"].as_str().unwrap();
    let replayed =
        desk.loiter(&format!("{} --format jsonl", again.strip_prefix("loiter ").unwrap()));
    assert_eq!((replayed.status, &replayed.events("fault")[0]["t"]), (1, &faults[0]["t"]));

    let breaks =
        |seed: &u64| desk.loiter(&format!("run . --for 6.5 --actors 2 --seed {seed}")).status == 1;
    let breaking: Vec<u64> = (1..=40).filter(breaks).collect();
    assert!((2..30).contains(&breaking.len()), "{breaking:?}");
    assert!(faults[0]["seed"] == breaking[0] && faults[0]["runs"] == breaking.len(), "{faults}");

    let told = desk.loiter(&format!("{arguments} --html page.html"));
    assert!(told.status == 1 && told.out.contains(again), "{told:?}");
    assert!(String::from_utf8(desk.read("page.html")).unwrap().contains(again));
}

#[test]
fn a_command_quotes_its_path() {
    let rules = "location n = 0\nRule split:\n  Action: share(1 / n)\n";
    let desk = Desk::with(&[("old town/split.rules", rules)]);
    let output = command(&desk.path(""), "rehearse --runs 1").arg("old town").output().unwrap();
    let out = String::from_utf8(output.stdout).unwrap();
    assert!(
        out.contains("[not-finite]") && out.contains("loiter run 'old town' --seed 1"),
        "{out}"
    );
}

#[test]
fn similarity_is_the_cosine_between_the_halves() {
    let rules = "Rule a:\n  Action: a\n  Weight: 1\n\
        Rule b:\n  Pre: .hasTag(.me, bold)\n  Action: b\n  Weight: 1\n";
    let stage = "scripts = ['mood.rules']\nseconds = 30\nlocation = [{ name = 'inn' }]\nactor = [\
        { name = 'ana', tags = ['bold'] }, { name = 'bo', tags = ['shy'] },\
        { name = 'cy', tags = ['away'], at = [99, 0] }]";
    let desk = Desk::with(&[("mood.rules", rules), ("mood.stage.toml", stage)]);
    let triples = |actor: &str, seeds: [u64; 2]| {
        let mut counts = BTreeMap::<String, f64>::new();
        for seed in seeds {
            let starts =
                desk.loiter(&format!("run . --format jsonl --seed {seed}")).events("start");
            let own = starts.iter().filter(|start| start["actor"] == actor);
            let actions: Vec<_> = own.map(|start| start["action"].as_str().unwrap()).collect();
            actions.windows(3).for_each(|three| *counts.entry(three.concat()).or_default() += 1.0);
        }
        counts
    };
    let dot = |a: &BTreeMap<String, f64>, b: &BTreeMap<String, f64>| -> f64 {
        a.iter().map(|(key, count)| count * b.get(key).unwrap_or(&0.0)).sum()
    };
    let similarity = &report(&desk, ". --runs 4")["similarity"];
    let cast = [("bold", "ana"), ("shy", "bo")];
    for ((row, one), (column, other)) in cast.iter().flat_map(|a| cast.map(|b| (*a, b))) {
        let (a, b) = (triples(one, [1, 3]), triples(other, [2, 4]));
        let cosine = dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt();
        assert!((similarity[row][column].as_f64().unwrap() - cosine).abs() < 1e-12, "{similarity}");
    }
    assert!(similarity["shy"]["shy"] == 1.0 && similarity["bold"]["shy"].as_f64() < Some(0.7));
    let nothing = json!({"bold": null, "shy": null, "away": null});
    assert_eq!(similarity["away"], nothing);
    assert_eq!(report(&desk, ". --runs 1")["similarity"]["bold"], nothing);
}

#[test]
fn a_respawned_actor_begins_its_triples_afresh() {
    let rules = "Role guest:\n  Rejoin: 5\nRule come:\n  Action: come\n  Next-State: going\n\
        Rule go:\n  State: going\n  Action: go\n  Terminate: yes\n";
    let triples = |visits: &str| {
        let stage = format!(
            "scripts = ['visit.rules']\nlocation = [{{ name = 'inn' }}]\n\
             actor = [{{ name = 'ana', tags = ['guest']{visits} }}]"
        );
        let report = report(&Desk::with(&[("visit.rules", rules), ("a.stage.toml", &stage)]), ".");
        assert!(report["actions"][0]["started"].as_u64() > Some(500));
        column(&report["fingerprints"]["guest"], "actions")
    };
    assert_eq!(triples(""), json!([["come", "go", "come"], ["go", "come", "go"]]));
    assert_eq!(triples(", stays = 1, away = 3"), json!([]));
}

#[test]
fn the_page_shows_the_table_and_keeps_text_as_text() {
    let table = "RULE,PRE,ACTION,COMMENT\n\
        <i>hail</i>,,\"say(\"\"</td><script>a()</script>\"\")\",<img src=x>\n\
        rare,.waited > 999,nod,\n";
    let stage = "scripts = ['sheets/hail.csv']\nactor = [{ name = 'ana', tags = ['keen'] }]\n\
        location = [{ name = 'inn', props = [{ name = 'mast', kind = 'post' }] }]";
    let page = page(&Desk::with(&[("sheets/hail.csv", table), ("a.stage.toml", stage)]), ".");
    for markup in ["<i>hail", "<script", "<img", "<link", "http:", "https:", "url("] {
        assert!(!page.contains(markup), "{markup}");
    }
    for words in
        ["&lt;img src=x&gt;", "&lt;script&gt;a()", "1 of 2 fired", "mast", "say → say → say"]
    {
        assert!(page.contains(words), "{words}");
    }
    for id in ["unseen", "rules", "actions", "places", "states", "likeness"] {
        assert!(page.contains(&format!("<section id=\"{id}\"")), "{id}");
    }
}

#[test]
fn a_shared_rule_counts_once_and_is_linked_if_it_fires_nowhere() {
    let stage = "scripts = ['a.rules', 'b.rules']\nseconds = 5\n\
        location = [{ name = 'x', at = [0, 0], scripts = ['a'] }, { name = 'y', at = [99, 0], scripts = ['b'] }]\n\
        actor = [{ name = 'ana', at = [0, 0], tags = ['shy'] }, { name = 'bo', at = [99, 0] }]\n";
    let desk = Desk::with(&[
        ("s.stage.toml", stage),
        (
            "base.rules",
            "Rule late:\n  Pre: .now > 500\n  Action: yawn\nRule hide:\n  Pre: .hasTag(.me, shy)\n  Action: hide\n",
        ),
        ("a.rules", "include base\n"),
        ("b.rules", "include base\nRule wave:\n  Action: wave\n"),
    ]);
    let page = page(&desk, "s.stage.toml");
    assert!(page.contains("Rules fired</dt><dd>2<small> of 3"), "{page}");
    assert!(page.contains("1 of 2 fired") && page.contains("1 of 1 fired"));
    let links: Vec<_> =
        page.split("<a href=\"#rule-").skip(1).map(|it| it.split_once("\">").unwrap()).collect();
    assert!(links.len() == 1 && links[0].1.starts_with("late (base.rules:1)"), "{links:?}");
    assert!(page.contains(&format!("id=\"rule-{}\"", links[0].0)));
}

#[test]
fn each_script_of_a_workbook_is_shown_on_its_own_sheet() {
    let desk = Desk::with(&[]);
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for name in ["north", "south"] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        sheet.write_row(0, 0, ["ACTION", "COMMENT"]).unwrap();
        sheet.write_row(1, 0, ["wave", &format!("Only in the {name}")]).unwrap();
    }
    workbook.save(desk.path("gates.xlsx")).unwrap();
    let page = page(&desk, "gates.xlsx");
    let order = ["· north", "Only in the north", "· south", "Only in the south"];
    assert!(order.map(|words| page.find(words).unwrap()).is_sorted());
    let rules = &report(&desk, "gates.xlsx --runs 1")["rules"];
    assert_eq!(column(rules, "sheet"), json!(["north", "south"]));
    assert_eq!(column(rules, "cell"), json!(["A2", "A2"]));
}

#[test]
fn a_stage_that_cannot_be_played_names_the_first_such_run() {
    let stage = "scripts = ['risky.rules']\nlocation = [{ name = 'den' }]\n\
        event = [{ every = 1, raise = 'luck += 1e308' }]";
    let desk = Desk::with(&[("risky.rules", RISKY), ("risky.stage.toml", stage)]);
    desk.loiter("rehearse . --seed 30 --html page.html").refused(2, "loiter run . --seed 30");
    assert!(!desk.path("page.html").exists());
}

#[test]
fn the_map_puts_an_action_where_its_walk_ends() {
    let rules = "prop well\nRule fetch:\n  Pre: well(W)\n  Action: draw(W)\n  Terminate: yes\n";
    let stage = "scripts = ['well.rules']\nseconds = 30\nactions.draw.walk = true\n\
        actor = [{ name = 'ana' }]\n\
        location = [{ name = 'yard', props = [{ name = 'deep', kind = 'well', at = [6, -2] }] }]";
    let page = page(&Desk::with(&[("well.rules", rules), ("a.stage.toml", stage)]), ".");
    assert!(page.contains("<title>2 at 6, -2</title>"));
    assert!(page.contains("Pre: well(W)"));
}

#[test]
fn a_built_file_is_reported_with_or_without_its_symbols() {
    let desk = shift();
    desk.loiter("build shift.rules -o built.loiter").fine();
    assert!(page(&desk, "built.loiter").contains("shift.rules:9"));
    std::fs::remove_file(desk.path("built.loiter.sym")).unwrap();
    assert!(page(&desk, "built.loiter").contains("2 of 4 fired"));
    let cells = column(&report(&desk, "built.loiter")["rules"], "cell");
    assert!(cells[3].as_str().unwrap().starts_with("cell "), "{cells}");
}

#[test]
fn a_stage_on_which_nothing_starts_fails() {
    let desk = shift();
    let ran = desk.loiter("rehearse . --actors 0 --html page.html");
    assert_eq!(ran.status, 1);
    assert!(ran.out.contains("No scene started") && ran.out.contains("script    shift"), "{ran:?}");
    assert!(!String::from_utf8(desk.read("page.html")).unwrap().contains("NaN"));
}

#[test]
fn wrong_calls_are_refused() {
    let desk = shift();
    desk.loiter("rehearse . --runs 0").refused(2, "--runs");
    desk.loiter("rehearse . --for -1").refused(2, "number of seconds");
    desk.loiter("rehearse absent.rules").refused(2, "absent.rules");
    desk.loiter("rehearse . --html .").refused(2, "is a folder");
    desk.loiter("rehearse . --html shift.rules").refused(2, "named like a script");
    desk.loiter("build shift.rules -o built.loiter").fine();
    desk.loiter("rehearse built.loiter --html built.loiter").refused(2, "would be lost");
    assert_eq!(desk.read("shift.rules"), SHIFT.as_bytes());
    desk.write("broken.rules", "Rule oops:\n  Action: wave(Nobody)\n");
    desk.loiter("rehearse broken.rules").refused(1, "Nobody");
}
