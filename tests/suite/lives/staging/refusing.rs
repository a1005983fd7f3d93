//! What is wrong with a stage that has lives, and where.

use super::{PLACES, SETTINGS, SMITH, desk, event};

/// The last line of `stage` is to be blamed, unless it is the whole of an entry.
#[track_caller]
fn refuses(stage: &str, words: &str) {
    let found = desk(stage).loiter("check . --format json").json();
    let [error] = &found[..] else { panic!("{stage}\n{found:#?}") };
    let said = format!("{} {}", error["message"].as_str().unwrap(), error["hints"]);
    assert!(said.contains(words) && error["severity"] == "error", "{stage}\n{said}");
    let line = stage.lines().nth(error["line"].as_u64().unwrap() as usize - 1).unwrap();
    assert!(line == stage.lines().last().unwrap() || line.starts_with("[["), "{stage}\n{line}");
}

#[test]
fn a_bad_clock_is_refused_at_its_line() {
    for (clock, words) in [
        (
            "{ start = '25:00' }",
            "`start` should be a time of day from 0:00 to 24:00, but this is `25:00`",
        ),
        ("{ start = '8:75' }", "a time of day"),
        ("{ start = 8 }", "but this is the number 8"),
        ("{ start = 8:00 }", "in quotes"),
        ("{ day = 0 }", "`day` should be a number from 1 to 1000000000"),
        ("{ day = nan }", "`day` should be a number"),
        ("{ days = 10 }", "Did you mean `day`?"),
        ("1440", "`clock` should be one group"),
    ] {
        refuses(&format!("scripts = ['.']\nclock = {clock}"), words);
    }
}

#[test]
fn routines_and_scenes_are_not_taken_for_each_other() {
    for (rest, words) in [
        ("[[location]]\nname = 'l'\nscripts = ['villager']", "`villager` is a routine"),
        ("[[actor]]\nname = 'a'\nroutine = 'house'", "`house` is not a routine"),
        ("[[actor]]\nname = 'a'\nroutine = 'vilager'", "Did you mean `villager`?"),
        ("[[actor]]\nname = 'a'\nat = 'forje'", "Did you mean `forge`?"),
    ] {
        refuses(&format!("{SETTINGS}{PLACES}{rest}"), words);
    }
}

#[test]
fn a_bad_event_is_refused() {
    for (keys, words) in [
        ("skip = 31_557_600_000", "`skip` should be a number from 0 to 2592000"),
        ("skip = -1", "`skip` should be a number"),
        ("set_time = '25:00'", "a time of day"),
        ("unseen = 'smth'", "Did you mean `smith`?"),
        ("hold = 'smith'", "there is no location `smith`"),
        ("give = 'smith'; routine = 'house'", "is not a routine"),
        ("give = 'smith'", "`give` and `routine` go together"),
        ("retag = 'smith'", "`retag` and `tags` go together"),
        ("assign = 'smith'", "`assign` needs a location"),
        ("assign = 'smith'; to = [1, 2]", "`to` should be one text"),
        ("skip = 1; on_day = 2", "`on_day` goes with `set_time`"),
        ("seen = 'smith'; unseen = 'smith'", "exactly one of"),
        ("raise = 'whistle'", "belongs to a routine"),
        ("raise = 'weather(rain)'; actor = 'smith'", "no fact or event of a routine's own"),
    ] {
        refuses(&format!("{SETTINGS}{PLACES}{SMITH}{}", event(1, keys)), words);
    }
}

#[test]
fn an_expectation_that_could_only_be_false_is_refused() {
    for (that, words) in [
        ("hungr(smith) < 1", "Did you mean `hunger`?"),
        ("!asleep(smith)", "no script declares `asleep`"),
        ("fed(smiht)", "Did you mean `smith`?"),
        ("fed(Smith)", "Did you mean `smith`?"),
        ("fed(forge)", "there is no actor `forge`"),
        (".where(smith, forje)", "Did you mean `forge`?"),
        ("home(smith, smith)", "there is no location `smith`"),
        ("weather(rian)", "has the word `rian`"),
        ("weather(forge)", "this argument is not declared as one"),
        (".hasTag(smith, chlid)", "Did you mean `child`?"),
        ("home(smith)", "`home` has 2 arguments, not 1"),
        ("made > 3", "belongs to a location"),
        ("whistle", "belongs to one scene or routine"),
        (".doing(smith, hammer)", "only in a rule"),
        ("fed(.me)", "only in a rule"),
        (".wher(smith, forge)", "Did you mean `.where`?"),
        ("hunger(smith)", "as in `hunger(smith) > 0`"),
        ("hunger(smith) < $limit", "is a param"),
        ("fed(smith) &", ""),
        ("", "there is no condition here"),
    ] {
        refuses(
            &format!("{SETTINGS}{PLACES}{SMITH}[[expect]]\nat = '9:00'\nthat = '{that}'"),
            words,
        );
    }
    for (when, words) in [
        ("", "exactly one of `at`, `by` and `during`"),
        ("at = '9:00'\nby = '9:00'", "exactly one of"),
        ("by = '25:00'", "a time of day"),
        ("during = '9:00'", "two different times"),
        ("during = '9:00-9:00'", "two different times"),
    ] {
        refuses(
            &format!("{SETTINGS}{PLACES}{SMITH}[[expect]]\nthat = 'fed(smith)'\n{when}"),
            words,
        );
    }
}
