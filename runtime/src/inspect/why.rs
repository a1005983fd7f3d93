//! "Why not?": how each of an actor's rules stands, and what is in its way.

use std::ops::Range;
use std::time::Duration;

use crate::basics::clock::{NEVER, Time};
use crate::basics::error::Error;
use crate::basics::event::{FaultKind, NoRoom, Site};
use crate::basics::handle::{ActorId, LocationId, Owner};
use crate::basics::name::Name;
use crate::basics::value::{Value, Word};
use crate::format::{Address, Instruction, ScriptSymbols};
use crate::machine::matcher::Matcher;
use crate::machine::memory::Machine;
use crate::machine::source::Real;
use crate::machine::view::SceneView;
use crate::machine::watcher::{Refusal, Watcher};
use crate::program::symbols::Symbols;
use crate::scene::choose::Chooser;
use crate::state::facts::fits;
use crate::world::core::World;

/// How one rule stands for one actor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The rule.
    pub site: Site,
    /// That of its scene, or [`LocationId::NOWHERE`] for a rule of the actor's routine.
    pub location: LocationId,
    /// In a word.
    pub standing: Standing,
    /// What fails in its precondition or, if it is running, in its `UNTIL`. It needs symbols.
    pub obstacle: Option<Obstacle>,
    /// The highest `SCORE` of its matches as they are now, even if it is running.
    pub score: Option<f64>,
    /// The `WEIGHT` of its first match.
    pub weight: Option<f64>,
    /// How much of its `COOLDOWN`, its `RETRY` or its running `.wait` is left, or how long it is until
    /// its `DURING` begins.
    pub time_left: Option<Duration>,
    /// One that came of trying the rule.
    pub fault: Option<FaultKind>,
    /// For a visit, the places that would not take the actor, in the order they were tried.
    pub places: Vec<(LocationId, NoRoom)>,
}

/// Whether a rule could fire, or the first reason why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Standing {
    /// It has fired, and its action goes on.
    Running,
    /// It matches. The actor is busy, or has yet to take its turn.
    Matches,
    /// It is not for the state that the actor is in.
    OtherState,
    /// Its precondition is false.
    Fails,
    /// It is cooling down, or pausing after a failure.
    Paused,
    /// Its group has no line that can be said.
    NoLine,
    /// Its weight is not above 0, or its weight or score has a fault.
    NoWeight,
    /// Its `UNTIL` holds already, and it has no effect, `NEXT_STATE` or `TERMINATE`.
    AlreadyOver,
    /// No place that it could visit has room for the actor.
    NoRoom,
    /// It has fired, and is paused until something else is over.
    SetAside,
    /// It is not the time of day that its `DURING` names.
    OutOfHours,
}

/// The part of a condition that no match got past.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// The condition.
    pub site: Site,
    /// The part, in bytes of [`Cell::text`](crate::Cell::text).
    pub span: Range<usize>,
    /// Its variables, as they were in the first match to get that far.
    pub values: Vec<(String, Value)>,
    /// For a comparison, what its two sides came to.
    pub sides: Option<[Value; 2]>,
    /// For a `!` before a fact, a fact that is there.
    pub fact: Option<(Name, Vec<Value>)>,
}

impl Standing {
    /// A word for logs, the same that `loiter run --why` prints.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Matches => "matches",
            Self::OtherState => "other-state",
            Self::Fails => "fails",
            Self::Paused => "paused",
            Self::NoLine => "no-line",
            Self::NoWeight => "no-weight",
            Self::AlreadyOver => "already-over",
            Self::NoRoom => "no-room",
            Self::SetAside => "set-aside",
            Self::OutOfHours => "out-of-hours",
        }
    }
}

struct Inquiry<'a> {
    view: SceneView<'a>,
    seat: usize,
    symbols: Option<&'a ScriptSymbols>,
    machine: &'a mut Machine,
    onlooker: Onlooker,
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
        let scenes = self.actor(actor)?.scenes();
        let owners: Vec<Owner> =
            [Owner::of_actor(actor.0.index)].into_iter().chain(scenes).collect();
        Ok(owners.into_iter().flat_map(|owner| self.why_in(actor, owner, symbols)).collect())
    }

    fn why_in(&mut self, actor: ActorId, owner: Owner, symbols: &Symbols) -> Vec<Explanation> {
        let view =
            self.scenes.get(owner).and_then(|it| SceneView::of(&self.program, it, &self.shared));
        let Some((view, seat)) =
            view.and_then(|it| Some((it, it.scene.seat_of(Word::actor(actor))?)))
        else {
            return Vec::new();
        };
        let symbols = symbols
            .script(view.script.name)
            .filter(|it| view.script.checksums.contains(&it.checksum));
        self.machine.refill_budget();
        let mut inquiry = Inquiry {
            view,
            seat,
            symbols,
            machine: &mut self.machine,
            onlooker: Onlooker::default(),
        };
        let rules = view.script.rules_of(view.member(seat).role).into_iter();
        let explanations = rules.map(|number| {
            let explanation = inquiry.explain(number);
            // A fault that shows here is left for the scene to report.
            let fault = std::mem::take(&mut inquiry.machine.faults).first().map(|fault| fault.1);
            inquiry.machine.afar.refusals.clear();
            Explanation {
                fault,
                places: std::mem::take(&mut inquiry.onlooker.places),
                ..explanation
            }
        });
        explanations.collect()
    }
}

/// What is false in the precondition of a script's first rule.
#[cfg(feature = "explore")]
pub(super) fn obstacle_in(
    view: SceneView,
    machine: &mut Machine,
    symbols: &ScriptSymbols,
) -> Option<Obstacle> {
    let mut inquiry =
        Inquiry { view, seat: 0, symbols: Some(symbols), machine, onlooker: Onlooker::default() };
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
        };
        if member.extras.stack.iter().any(|set_aside| set_aside.rule == number) {
            return Explanation { standing: Standing::SetAside, ..plain };
        }
        if let Some(running) = member.running.filter(|running| running.rule == number) {
            self.machine.recall(&self.view.scene.members[self.seat], rule, running.kept);
            let (obstacle, time_left) = (
                self.obstacle(number, rule.until),
                running.end.time().and_then(|it| self.left(it)),
            );
            let score = self.chooser().best_score(number);
            return Explanation {
                standing: Standing::Running,
                obstacle,
                score,
                time_left,
                ..plain
            };
        }
        let listed =
            script.rules_in(member.role, member.state, self.view.scene.is_closing_for(self.seat));
        if listed.binary_search_by_key(&number, |listed| listed.rule).is_err() {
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
        self.onlooker.refusal = None;
        if !self.chooser().has_good_match(number) {
            return match self.onlooker.refusal {
                Some(Refusal::Paused) => Explanation {
                    standing: Standing::Paused,
                    time_left: self.pause_left(number),
                    ..plain
                },
                Some(Refusal::NoRoom) => Explanation { standing: Standing::NoRoom, ..plain },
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
        Explanation {
            standing: if is_out { Standing::NoWeight } else { Standing::Matches },
            score,
            weight,
            ..plain
        }
    }

    fn chooser(&mut self) -> Chooser<'_, Real, dyn Watcher> {
        let seat = self.seat;
        Chooser::new(self.matcher(), seat)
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
        Some(Obstacle { site, span, values: Vec::new(), sides: None, fact: None })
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
        let span = part.text.start as usize..part.text.end as usize;
        Some(Obstacle {
            site: script.site(script.cell_at(part.code.start)),
            span,
            values,
            sides,
            fact,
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
