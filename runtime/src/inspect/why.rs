//! "Why not?": how each of an actor's rules stands, and what is in its way.

use std::time::Duration;

use super::clues::clues_in;
use super::explanation::{Explanation, Obstacle, Standing};
use super::prospects::prospect;
use crate::basics::clock::{NEVER, Time};
use crate::basics::error::Error;
use crate::basics::event::NoRoom;
use crate::basics::handle::{ActorId, LocationId, Owner};
use crate::basics::value::Word;
use crate::format::{Action, Address, Instruction, ScriptSymbols};
use crate::machine::activity::ActivityView;
use crate::machine::matcher::Matcher;
use crate::machine::memory::Machine;
use crate::machine::source::Real;
use crate::machine::view::SceneView;
use crate::machine::watcher::{Refusal, Watcher};
use crate::program::symbols::Symbols;
use crate::scene::choose::Chooser;
use crate::state::facts::fits;
use crate::state::member::{Activity, Claims, End, Ties};
use crate::world::core::World;

struct Inquiry<'a> {
    view: SceneView<'a>,
    seat: usize,
    symbols: Option<&'a ScriptSymbols>,
    machine: &'a mut Machine,
    onlooker: Onlooker,
    /// The depth of the task or plan in which the rule at hand would fire.
    caller: Option<usize>,
}

/// Watches the chooser at work.
#[derive(Default)]
struct Onlooker {
    /// Where to cut a condition short.
    stop: Option<Address>,
    /// That of the match which got furthest.
    refusal: Option<Refusal>,
    places: Vec<(LocationId, NoRoom)>,
}

impl Watcher for Onlooker {
    fn stop(&self) -> Option<Address> {
        self.stop
    }

    fn passes_over(&mut self, refusal: Refusal) {
        self.refusal = self.refusal.max(Some(refusal));
    }

    fn finds_no_room(&mut self, place: LocationId, why: NoRoom) {
        if !self.places.iter().any(|known| known.0 == place) {
            self.places.push((place, why));
        }
    }
}

impl World {
    /// One for each rule of the actor's role, from the top: first those of its routine, and then those of
    /// each scene that it is in. Asking changes nothing.
    pub fn why(&mut self, actor: ActorId, symbols: &Symbols) -> Result<Vec<Explanation>, Error> {
        self.why_amended(actor, symbols, |_, _, _| {})
    }

    /// The same, with each scene's answers passed to `amend`, together with the actor's seat.
    pub(super) fn why_amended(
        &mut self,
        actor: ActorId,
        symbols: &Symbols,
        amend: impl Fn(SceneView, usize, &mut [Explanation]),
    ) -> Result<Vec<Explanation>, Error> {
        let (scenes, mut all) = (self.actor(actor)?.scenes(), Vec::new());
        let owners: Vec<Owner> =
            [Owner::of_actor(actor.0.index)].into_iter().chain(scenes).collect();
        for scene in owners.into_iter().filter_map(|owner| self.scenes.get(owner)) {
            let view = SceneView::of(&self.program, scene, &self.shared);
            if let Some((view, seat)) = view.zip(scene.seat_of(Word::actor(actor))) {
                let mut rules = explain_rules(view, seat, &mut self.machine, symbols);
                amend(view, seat, &mut rules);
                all.extend(rules);
            }
        }
        Ok(all)
    }
}

/// One for each rule of a member's role in one scene.
pub(super) fn explain_rules(
    view: SceneView,
    seat: usize,
    machine: &mut Machine,
    symbols: &Symbols,
) -> Vec<Explanation> {
    let symbols =
        symbols.script(view.script.name).filter(|it| view.script.checksums.contains(&it.checksum));
    machine.refill_budget();
    let mut inquiry =
        Inquiry { view, seat, symbols, machine, onlooker: Onlooker::default(), caller: None };
    // As a partner, it may be running a rule of another role.
    let mut rules = view.script.rules_of(view.member(seat).role);
    rules.extend(view.stack(seat).map(|it| it.activity.rule));
    rules.sort_unstable();
    rules.dedup();
    let explanations = rules.into_iter().map(|number| {
        let explanation = inquiry.explain(number);
        // A fault that shows here is left for the scene to report.
        let fault = std::mem::take(&mut inquiry.machine.faults).first().map(|fault| fault.1);
        inquiry.machine.afar.refusals.clear();
        Explanation { fault, places: std::mem::take(&mut inquiry.onlooker.places), ..explanation }
    });
    explanations.collect()
}

/// What is false in the precondition of a script's first rule.
#[cfg(feature = "explore")]
pub(super) fn obstacle_in(
    view: SceneView,
    machine: &mut Machine,
    symbols: &ScriptSymbols,
) -> Option<Obstacle> {
    let mut inquiry = Inquiry {
        view,
        seat: 0,
        symbols: Some(symbols),
        machine,
        onlooker: Onlooker::default(),
        caller: None,
    };
    inquiry.obstacle(0, view.script.rule(0).precondition)
}

impl Inquiry<'_> {
    fn explain(&mut self, number: u16) -> Explanation {
        let (script, member) = (self.view.script, self.view.member(self.seat));
        let rule = script.rule(number);
        let plain = Explanation {
            site: script.site(rule.cell),
            location: self.view.scene.location,
            standing: Standing::OtherState,
            obstacle: None,
            score: None,
            weight: None,
            time_left: None,
            fault: None,
            places: Vec::new(),
            prospect: None,
            defeat: None,
        };
        self.caller = self.caller_for(number);
        let under_way = self
            .view
            .stack(self.seat)
            .enumerate()
            .filter(|(_, it)| it.activity.rule == number)
            .last();
        if let Some((depth, it)) = under_way {
            if self.view.is_set_aside(self.seat, depth) {
                return Explanation { standing: Standing::SetAside, ..plain };
            }
            let is_own = it.activity.ties.partner == 0;
            self.machine.recall(&self.view.scene.members[self.seat], rule, it.activity.kept);
            let obstacle = self.obstacle(number, rule.until.filter(|_| is_own));
            let time_left = it.activity.end.time().and_then(|it| self.left(it));
            let score = is_own.then(|| self.chooser().best_score(number)).flatten();
            let prospect =
                prospect(self.view, self.machine, self.symbols, (self.seat, Some(depth)), it);
            return Explanation {
                standing: Standing::Running,
                obstacle,
                score,
                time_left,
                prospect,
                ..plain
            };
        }
        let pursuit = self.caller.and_then(|depth| member.extras.stack[depth].pursuit.as_ref());
        let (state, is_closing) = match (rule.task, pursuit) {
            (Some(_), None) => return Explanation { standing: Standing::OtherTask, ..plain },
            (Some(_), Some(pursuit)) => (pursuit.state, true),
            (None, _) => (member.state, self.view.scene.is_closing_for(self.seat)),
        };
        if !script.has_rule(member.role, state, is_closing, number) {
            return plain;
        }
        if let Some(during) = rule.during.filter(|&it| !self.chooser().matcher.holds(it)) {
            return Explanation {
                standing: Standing::OutOfHours,
                obstacle: self.whole_cell(during),
                time_left: self.left(self.machine.wakeup(self.view.shared.now).time),
                ..plain
            };
        }
        if !self.chooser().matcher.holds(script.head(number).precondition) {
            return Explanation {
                standing: Standing::Fails,
                obstacle: self.obstacle(number, rule.precondition),
                ..plain
            };
        }
        let kept: Vec<Word> = self.values_on_firing(number);
        let activity = Activity {
            rule: number,
            end: End::NONE,
            kept: &kept[..],
            claims: Claims::default(),
            ties: Ties::NONE,
        };
        let fired = ActivityView { script, actor: member.actor, activity };
        let plain = Explanation {
            prospect: prospect(self.view, self.machine, self.symbols, (self.seat, None), fired),
            ..plain
        };
        self.onlooker.refusal = None;
        if !self.chooser().has_good_match(number) {
            return match self.onlooker.refusal {
                Some(Refusal::Paused) => Explanation {
                    standing: Standing::Paused,
                    time_left: self.pause_left(number),
                    ..plain
                },
                Some(Refusal::NoRoom) => Explanation { standing: Standing::NoRoom, ..plain },
                Some(Refusal::Tried) => Explanation { standing: Standing::Tried, ..plain },
                Some(Refusal::NoPartner) => Explanation { standing: Standing::NoPartner, ..plain },
                Some(Refusal::RoleTaken) => Explanation { standing: Standing::RoleTaken, ..plain },
                Some(Refusal::NoLine) => Explanation { standing: Standing::NoLine, ..plain },
                Some(Refusal::AlreadyOver) => {
                    Explanation { standing: Standing::AlreadyOver, ..plain }
                }
                Some(Refusal::FailedBefore) | None => {
                    Explanation { standing: Standing::Fails, ..plain }
                }
            };
        }
        let (weight, score) = (self.chooser().weight(number), self.chooser().best_score(number));
        let is_out = (rule.weight.is_some() && weight <= Some(0.0))
            || (rule.score.is_some() && score.is_none());
        let standing = if rule.cost.is_some() { Standing::Means } else { Standing::Matches };
        Explanation {
            standing: if is_out { Standing::NoWeight } else { standing },
            score,
            weight,
            ..plain
        }
    }

    /// What a rule would keep, given the match that is in the machine.
    fn values_on_firing(&mut self, number: u16) -> Vec<Word> {
        let rule = self.view.script.rule(number);
        if let Some(slot) = rule.progress {
            self.machine.set(slot, Word::ZERO);
        }
        rule.kept.iter().map(|&slot| self.machine.get(slot)).collect()
    }

    /// The depth of the innermost task that a rule is a way of, or for a means of the innermost plan.
    fn caller_for(&self, number: u16) -> Option<usize> {
        let (rule, stack) =
            (self.view.script.rule(number), &self.view.scene.extras(self.seat).stack);
        let is_its_caller = |it: ActivityView| match it.action() {
            Action::Do(task, _) => Some(task.name) == rule.task,
            _ => rule.cost.is_some(),
        };
        (0..stack.len()).rfind(|&depth| {
            stack[depth].pursuit.is_some()
                && self.view.at_depth(self.seat, depth).is_some_and(is_its_caller)
        })
    }

    fn chooser(&mut self) -> Chooser<'_, Real, dyn Watcher> {
        let (seat, caller) = (self.seat, self.caller);
        Chooser::new(self.matcher(), seat).within(caller, None)
    }

    fn matcher(&mut self) -> Matcher<'_, Real, dyn Watcher> {
        Matcher::new(self.view, &Real, self.machine, &mut self.onlooker)
    }

    /// Until the rule could fire at some target.
    fn pause_left(&self, number: u16) -> Option<Duration> {
        let extras = self.view.member(self.seat).extras;
        let pauses = extras.pauses.iter().filter(|pause| pause.rule == number);
        let of_the_rule = self.left(extras.paused_until(number, Word::NOTHING));
        of_the_rule.max(pauses.filter_map(|pause| self.left(pause.until)).min())
    }

    fn left(&self, until: Time) -> Option<Duration> {
        let now = self.view.shared.now;
        (until > now && until != NEVER).then(|| Duration::from_micros((until - now) as u64))
    }

    /// For a condition that has no parts.
    fn whole_cell(&self, entry: Address) -> Option<Obstacle> {
        let cell = self.view.script.cell_at(entry);
        let span = 0..self.symbols?.cells.get(cell as usize)?.text.len();
        let site = self.view.script.site(cell);
        Some(Obstacle {
            site,
            span,
            values: Vec::new(),
            sides: None,
            fact: None,
            clues: Vec::new(),
        })
    }

    fn obstacle(&mut self, rule: u16, entry: Option<Address>) -> Option<Obstacle> {
        let (script, symbols, entry) = (self.view.script, self.symbols?, entry?);
        let end = script.code_from(entry).last()?.0;
        let mut parts = symbols.parts.iter().filter(|part| {
            entry <= part.code.start && part.code.start < part.code.end && part.code.end <= end
        });
        let part = parts.find(|part| !self.gets_to(entry, part.code.end))?;
        self.gets_to(entry, part.code.start);
        let names = &symbols.rules.get(usize::from(rule))?.variables;
        let value = |&slot: &u8| {
            Some((
                names.get(usize::from(slot).checked_sub(1)?)?.clone(),
                self.machine.get(slot).to_value(),
            ))
        };
        let (values, last) = (part.inputs.iter().filter_map(value).collect(), part.code.end - 1);
        let (mut sides, mut fact) = (None, None);
        match script.code[last as usize] {
            Instruction::Compare { left, right, .. }
            | Instruction::CompareClock { left, right, .. }
                if part.is_comparison && self.gets_to(entry, last) =>
            {
                sides = Some([left, right].map(|side| self.machine.read(script, side).to_value()));
            }
            Instruction::Has { relation, args, expected: false } if last == part.code.start => {
                let pattern: Vec<Word> = self.machine.values(script, args).collect();
                let row = self.view.all_rows(relation).find(|row| fits(&pattern, row));
                let args = row
                    .map(|row| row[..pattern.len()].iter().map(|word| word.to_value()).collect());
                fact = args.map(|args| (script.relation(relation).name, args));
            }
            _ => {}
        }
        let clues = clues_in(self.view, self.machine, names, entry, part.code.start);
        let span = part.text.start as usize..part.text.end as usize;
        Some(Obstacle {
            site: script.site(script.cell_at(part.code.start)),
            span,
            values,
            sides,
            fact,
            clues,
        })
    }

    /// Whether any match gets as far as an address. The first that does is left in the machine.
    fn gets_to(&mut self, entry: Address, address: Address) -> bool {
        self.onlooker.stop = Some(address);
        let gets_there = self.matcher().holds(entry);
        self.onlooker.stop = None;
        gets_there
    }
}
