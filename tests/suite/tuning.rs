//! `loiter tune`

use crate::harness::{Desk, command};

/// In 100 seconds, `100 / (work + rest)` loaves are baked.
const BAKER: &str = "include times
location loaves = 0
param rest = 1, name = \"Bo\" # Seconds.
param cycle = $work + $rest
Rule:\n  Action: .wait($cycle)\n  Add-Deferred: loaves += 1\n";
const TIMES: &str = "DECLARE,VALUE\nparam,\"spare = 1, work = 2 * 0.5\"\n";
const STAGE: &str = "scripts = ['baker.rules']\nseconds = 100\nlocation = [{ name = 'oven' }]\nactor = [{ name = 'bo' }]\n";
const DIALS: &str =
    "tune = [{ param = 'work', from = 1, to = 40 }, { param = 'rest', from = 0.5, to = 9 }]\n";

fn desk(entries: &str) -> Desk {
    Desk::with(&[
        ("baker.rules", BAKER),
        ("times.csv", TIMES),
        ("a.stage.toml", &format!("{STAGE}{entries}")),
    ])
}

fn loaves(band: &str) -> Desk {
    desk(&format!("{DIALS}target = [{{ value = '.at(oven, loaves)', {band} }}]"))
}

#[test]
fn it_finds_values_and_changes_no_script_unless_asked() {
    let desk = loaves("least = 4, most = 4");
    let found = &desk.loiter("tune . --runs 1 --checks 3 --format json").fine().json()[0];
    let [work, rest] = [0, 1].map(|at| found["params"][at]["best"].as_f64().unwrap());
    assert!(work + rest > 20.0 && work + rest <= 25.0, "{found}");
    assert_eq!(
        (&found["targets"][0]["written"]["mean"], &found["met"]),
        (&50.0.into(), &true.into())
    );
    assert!(
        desk.read("baker.rules") == BAKER.as_bytes() && desk.read("times.csv") == TIMES.as_bytes()
    );

    desk.loiter("tune . --runs 1 --checks 3 --write --html plot.html").fine();
    assert_eq!(
        desk.read("baker.rules"),
        BAKER.replace("rest = 1", &format!("rest = {rest}")).as_bytes()
    );
    assert_eq!(desk.read("times.csv"), TIMES.replace("2 * 0.5", &work.to_string()).as_bytes());
    assert_eq!(String::from_utf8(desk.read("plot.html")).unwrap().matches("<circle").count(), 256);
}

#[test]
fn a_workbook_is_tuned_in_place() {
    let desk = loaves("least = 4, most = 4");
    desk.loiter("convert times.csv times.xlsx").fine();
    std::fs::remove_file(desk.path("times.csv")).unwrap();
    desk.loiter("tune . --runs 1 --checks 1 --write").fine();
    let again = &desk.loiter("tune . --tries 1 --checks 1 --format json").fine().json()[0];
    assert_eq!(again["targets"][0]["written"]["mean"], 4.0);
}

#[test]
fn it_says_so_when_a_target_cannot_be_met_and_writes_nothing() {
    let desk = loaves("least = 500");
    let ran = desk.loiter("tune . --tries 32 --runs 1 --checks 2 --write");
    assert!(
        ran.status == 1 && ran.out.contains("Not met: .at(oven, loaves) at the end."),
        "{ran:?}"
    );
    assert!(desk.read("baker.rules") == BAKER.as_bytes());
}

#[test]
fn it_is_the_same_on_any_number_of_threads() {
    let desk = loaves("least = 9, most = 11");
    desk.write(
        "baker.rules",
        BAKER
            .replace(".wait($cycle)", ".wait($rest..2 * $cycle)")
            .replace("$rest..2 * $cycle", ".rand(0, 2 * $cycle)"),
    );
    let [one, five] = ["1", "5"].map(|threads| {
        let mut tune =
            command(&desk.path(""), "tune . --tries 48 --runs 3 --checks 4 --format json");
        tune.env("RAYON_NUM_THREADS", threads).output().unwrap().stdout
    });
    assert!(one == five && one.len() > 500);
}

#[test]
fn values_that_do_not_compile_or_that_fault_are_passed_over() {
    let desk = desk(
        "tune = [{ param = 'rest', from = -3, to = 1 }]\ntarget = [{ value = '.at(oven, loaves)', least = 1000 }]",
    );
    let found = &desk.loiter("tune . --runs 1 --checks 1 --format json").json()[0];
    assert_eq!(
        (found["params"][0]["best"].as_f64(), found["tries"].as_array().unwrap().len()),
        (Some(0.0), 5)
    );
}

#[test]
fn each_kind_of_target_is_measured_exactly_in_sight_and_out_of_it() {
    let script =
        "param n = 1\nlocation sold = 0\nlasts queue = 4, buy = 2\nRole one:\n  Start: waiting
Rule:\n  State: waiting\n  Pre: .waited < 10 * $n\n  Action: queue
Rule:\n  Action: buy\n  Next-State: fed\n  Add-Deferred: sold += 1
Rule:\n  State: fed\n  Action: .wait(6)\n  Next-State: waiting\n";
    for unseen in [false, true] {
        let stage = format!("scripts = ['a.rules']\nseconds = 99\nclock = {{ day = 1440, start = '8:00' }}
location = [{{ name = 'shop' }}]\nactor = [{{ name = 'bo', unseen = {unseen} }}]\ntune = [{{ param = 'n', from = 1, to = 1 }}]
target = [{{ longest = 'queue', most = 99 }}, {{ longest = 'waiting', most = 99 }}, {{ count = 'buy', most = 99 }},
  {{ value = '.at(shop, sold)', at = '9:00', most = 99 }}, {{ value = '.at(shop, sold)', during = '8:00-8:40', most = 99 }}]");
        let desk = Desk::with(&[("a.rules", script), ("a.stage.toml", &stage)]);
        let found = &desk.loiter("tune . --checks 1 --format json").fine().json()[0];
        let means =
            [0, 1, 2, 3, 4].map(|at| found["targets"][at]["unseen"]["mean"].as_f64().unwrap());
        assert_eq!(means, [12.0, 14.0, 5.0, 3.0, 0.5], "unseen: {unseen}");
    }
}

#[test]
fn each_mistake_is_told_at_its_place() {
    let target = "\n[[target]]\nvalue = '1'\nleast = 1";
    let cases = [
        (format!("[[tune]]\nparam = 'wrok'\nfrom = 1\nto = 2{target}"), "Did you mean `work`?"),
        (format!("[[tune]]\nparam = 'work'\nfrom = 3\nto = 2{target}"), "runs backward"),
        (format!("[[tune]]\nparam = 'work'\nfrom = 1\nto = 2\nstep = 0{target}"), "step"),
        (format!("[[tune]]\nparam = 'name'\nfrom = 1\nto = 2{target}"), "only a number"),
        (
            format!("[[tune]]\nparam = 'work'\nscript = 'baker'\nfrom = 1\nto = 2{target}"),
            "gets one in",
        ),
        (
            format!("{DIALS}[[target]]\nvalue = '.at(stove, loaves)'\nleast = 1"),
            "no location `stove`",
        ),
        (
            format!("{DIALS}[[target]]\nlongest = 'queue'\nmost = 1"),
            "no script has the action or state",
        ),
        (format!("{DIALS}[[target]]\nvalue = '1'\nleast = 2\nmost = 1"), "runs backward"),
        (format!("{DIALS}[[target]]\nvalue = '1'"), "a `least`, a `most` or both"),
        (format!("{DIALS}[[target]]\nmost = 1"), "exactly one of"),
    ];
    for (entries, words) in cases {
        let ran = desk(&entries).loiter("tune .");
        assert!(
            ran.status != 0 && ran.err.contains(words) && ran.err.contains("a.stage.toml:"),
            "{ran:?}"
        );
    }
    desk("").loiter("tune .").refused(2, "needs a `[[tune]]`");
    loaves("at = '20:00', least = 1").loiter("tune . --tries 2").refused(2, "too short for");
    loaves("least = 1").loiter("tune . --html baker.rules").refused(2, "named like a script");
}

#[test]
fn it_changes_every_script_or_none() {
    let desk = loaves("least = 4, most = 4");
    desk.write(".~lock.times.csv#", "");
    desk.loiter("tune . --runs 1 --checks 1 --write").refused(2, "and so no script is");
    assert!(desk.read("baker.rules") == BAKER.as_bytes());
}

#[test]
fn it_changes_nothing_that_it_need_not() {
    let ran = loaves("least = 1, most = 50")
        .loiter("tune . --tries 20 --runs 1 --checks 1 --write")
        .fine();
    assert!(ran.err.contains("No script was changed"), "{ran:?}");
    let dials =
        "tune = [{ param = 'work', from = 1, to = 40 }, { param = 'spare', from = 0, to = 99 }]";
    let desk = desk(&format!("{dials}\ntarget = [{{ value = '.at(oven, loaves)', most = 4 }}]"));
    let ran = desk.loiter("tune . --tries 40 --runs 1 --checks 1 --write").fine();
    assert!(
        ran.err.contains("Changed `work` from 2 * 0.5 to") && !ran.err.contains("spare"),
        "{ran:?}"
    );
}

#[test]
fn it_breaks_no_expectation_and_keeps_a_time_of_day_one() {
    let rules = "routine\nparam opens = 9:30\nactor loaves(who) = 0\nlasts bake = 30
Rule:\n  Pre: .time >= $opens\n  Action: bake\n  Add-Deferred: loaves(.me) += 1";
    let stage = "scripts = ['baker.rules']\nseconds = 601\nactor = [{ name = 'bo', routine = 'baker' }]
tune = [{ param = 'opens', from = 8, to = 17, step = 0.5 }]\ntarget = [{ value = 'loaves(bo)', most = 9 }]
expect = [{ at = '14:15', that = 'loaves(bo) >= 1' }]";
    let desk = Desk::with(&[("baker.rules", rules), ("a.stage.toml", stage)]);
    desk.loiter("tune . --runs 1 --checks 1 --write").fine();
    assert_eq!(desk.read("baker.rules"), rules.replace("9:30", "13:30").as_bytes());
    desk.loiter("run .").fine();
}

#[test]
fn hours_count_only_if_the_run_has_them_all() {
    let target = |when| loaves(&format!("{when}, least = 0")).loiter("tune . --tries 1 --checks 1");
    target("during = '8:00-9:30'").fine();
    target("during = '9:00-23:00'").refused(2, "too short for .at(oven, loaves) during 9:00-23:00");
    let desk = desk(&format!(
        "clock = {{ day = 100, start = '0:00' }}\n{DIALS}target = [{{ value = '.at(oven, loaves)', at = '24:00', least = 0 }}]"
    ));
    let found = &desk.loiter("tune . --tries 1 --checks 1 --format json").fine().json()[0];
    assert_eq!(found["targets"][0]["written"]["mean"], 50.0);
}
