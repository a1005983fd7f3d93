//! `check` never cries wolf: what it says cannot happen, does not.

use std::collections::BTreeMap;

use loiter_compiler::Code;
use loiter_runtime::{Event, Name};

use crate::game::Game;
use crate::generator::{Scope, script};
use crate::harness::{build, load, seeds};

#[test]
fn nothing_unreachable_shadowed_or_contradictory_happens_in_a_run_without_failures() {
    let (mut claims, mut firings) = (BTreeMap::new(), 0);
    for seed in seeds(1200) {
        let text = script(
            seed,
            [Scope::Everything, Scope::Small, Scope::Small, Scope::Character, Scope::Small]
                [seed as usize % 5],
        );
        let (build, lines) = (build(&text), text.lines().collect::<Vec<_>>());
        let (program, symbols) = load(&build);
        let rule_at = |line: u32| {
            lines[..line as usize]
                .iter()
                .rposition(|line| line.starts_with("Rule"))
                .map(|at| at as u32 + 1)
        };
        // Those that never fire, and each state with the words that say who never gets there.
        let (mut rules, mut states) = (Vec::new(), Vec::new());
        for found in build.diagnostics() {
            let (line, message) = (found.place().line(), found.message());
            let is_precondition = lines[line as usize - 1].contains("Pre:")
                && !lines[line as usize - 1].contains('|');
            match found.code() {
                Code::ShadowedRule => rules.extend(rule_at(line)),
                Code::Contradiction if is_precondition => rules.extend(rule_at(line)),
                Code::UnreachableState => {
                    let (who, rest) = message.split_once(" ever reaches the state `").unwrap();
                    states.push((Name::new(rest.split('`').next().unwrap()), who));
                }
                _ => continue,
            }
            *claims.entry(found.code()).or_insert(0) += 1;
        }

        let (mut game, mut roles) = (Game::new(&program, seed), BTreeMap::new());
        game.mishaps = false;
        'run: for _ in 0..150 {
            if game.dice.one_in(50) {
                game.world.stop(game.locations[0]).unwrap();
                game.read_events();
            } else {
                game.step();
            }
            let mut has_failed = false;
            for event in game.events.iter() {
                match event {
                    Event::Failed { .. } | Event::Fault { .. } => has_failed = true,
                    Event::Joined { actor, role, .. } => {
                        _ = roles.insert(actor, symbols.name(role).unwrap())
                    }
                    Event::Entered { actor, state, .. } => {
                        let is_denied = |&(denied, who): &(Name, &str)| {
                            denied == state && (who == "nobody" || who.contains(roles[&actor]))
                        };
                        assert!(!states.iter().any(is_denied), "seed {seed}: {states:?}\n{text}");
                    }
                    Event::Fired { site, .. } => {
                        let line = symbols.cell(site).unwrap().row;
                        assert!(!rules.contains(&line), "seed {seed}: line {line}\n{text}");
                        firings += 1;
                    }
                    _ => {}
                }
                if has_failed {
                    break 'run;
                }
            }
        }
    }
    assert!(
        claims.len() == 3 && claims.values().all(|&count| count > 100) && firings > 10_000,
        "{claims:?} {firings}"
    );
}
