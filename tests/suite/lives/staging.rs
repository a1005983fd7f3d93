//! Lives on a stage: the stand-in game, expectations, sheets and warnings.

mod expecting;
mod refusing;
mod sheets;
mod standing_in;
mod warning;

use crate::harness::{Desk, Ran};

const VILLAGER: &str = "routine
world weather(kind)
actor home(who, place), job(who, place), fed(who)
need hunger(who) = 0 rising 0.05
event whistle
lasts idle = 2..5, look = 3
allow unmet-need
Rule look:
  Pre: whistle
  Action: look
  Interrupt: pause
Rule sleep:
  During: 22:00-6:00
  Pre: home(.me, Home)
  Action: .visit(Home)
  Interrupt: yes
Rule work:
  During: 8:00-17:00
  Pre: job(.me, Work)
  Action: .visit(Work)
  Interrupt: yes
Rule idle:
  Action: idle
";
const HOUSE: &str = "lasts sleep = 7\nRole sleeper:\n  Max: 9\nRule:\n  Action: sleep\n";
const SMITHY: &str = "location made = 0, stock(item) = 0, lit\nlasts hammer = 3..6\n\
    Role hand:\n  Max: 9\n  Tags: !child\nRule:\n  Action: hammer\n  Add-Deferred: made += 1\n";

/// An hour takes 10 s, from 7:00. The walk from the cottage to the forge takes 20 s.
const SETTINGS: &str = "scripts = ['.']\nclock = { day = 240, start = '7:00' }\n";
const PLACES: &str = "[[location]]\nname = 'cottage'\nradius = 3\nscripts = ['house']\n\
    [[location]]\nname = 'forge'\nat = [28, 0]\nradius = 3\nscripts = ['smithy']\n";
const SMITH: &str = "[[actor]]\nname = 'smith'\nroutine = 'villager'\n\
    facts = ['home(smith, cottage)', 'job(smith, forge)']\n";

/// With the scripts, and this stage.
fn desk(stage: &str) -> Desk {
    Desk::with(&[
        ("villager.rules", VILLAGER),
        ("house.rules", HOUSE),
        ("smithy.rules", SMITHY),
        ("v.stage.toml", stage),
    ])
}

/// `top` goes among the settings, and `rest` after the smith's keys.
fn hamlet(top: &str, rest: &str) -> Desk {
    desk(&format!("{SETTINGS}{top}\n{PLACES}{SMITH}{rest}"))
}

fn play(rest: &str, seconds: u32) -> Ran {
    hamlet("", rest).loiter(&format!("run . --for {seconds} --format jsonl"))
}

/// `keys` has a `;` between them.
fn event(time: impl std::fmt::Display, keys: &str) -> String {
    format!("[[event]]\ntime = {time}\n{}\n", keys.replace("; ", "\n"))
}

fn times(ran: &Ran, event: &str) -> Vec<f64> {
    ran.events(event).iter().map(|event| event["t"].as_f64().unwrap()).collect()
}

/// When each such action starts.
fn starts(ran: &Ran, action: &str) -> Vec<f64> {
    let starts = ran.events("start").into_iter().filter(|start| start["action"] == action);
    starts.map(|start| start["t"].as_f64().unwrap()).collect()
}
