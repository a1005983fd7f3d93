//! "Why not?": how each of an actor's rules stands, and what is in its way.

use std::ops::Range;
use std::time::Duration;

use super::World;
use crate::bytecode::{Address, Instruction, PartSymbol, Rule, ScriptSymbols, checksum};
use crate::error::Error;
use crate::event::{Event, FaultKind, Site};
use crate::handle::ActorId;
use crate::machine::{Machine, Operation, Scoring, Shortcut, Sieve};
use crate::name::Name;
use crate::program::Script;
use crate::scene::Play;
use crate::space::fits;
use crate::symbols::Symbols;
use crate::value::{Value, Word};

/// How one rule stands for one actor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The rule.
    pub site: Site,
    /// In a word.
    pub standing: Standing,
    /// What fails in its precondition or, if it is running, in its `UNTIL`. It needs symbols.
    pub obstacle: Option<Obstacle>,
    /// The highest `SCORE` of its matches as they are now, even if it is running.
    pub score: Option<f64>,
    /// The `WEIGHT` of its first match.
    pub weight: Option<f64>,
    /// How much of its `COOLDOWN`, its `RETRY` or its running `.wait` is left.
    pub time_left: Option<Duration>,
    /// One that came of trying the rule.
    pub fault: Option<FaultKind>,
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
        }
    }
}

struct Inquiry<'a> {
    play: Play<'a>,
    machine: &'a mut Machine,
    seat: usize,
    symbols: Option<&'a ScriptSymbols>,
    /// A copy of the script, in which a condition can be cut short.
    draft: Script,
}

impl World {
    /// One for each rule of the actor's role, from the top; none if it is in no scene. Asking changes nothing.
    pub fn why(&mut self, actor: ActorId, symbols: &Symbols) -> Result<Vec<Explanation>, Error> {
        let Some(here) = self.actor(actor)?.location().map(|index| &mut self.locations[index])
        else {
            return Ok(Vec::new());
        };
        let Some((script, seat)) = here.scene.script.zip(here.scene.seat_of(Word::actor(actor)))
        else {
            return Ok(Vec::new());
        };
        let script = self.program.script(script);
        let mut rules: Vec<u16> = script.rules_of(here.scene.members[seat].role).collect();
        rules.sort_unstable();
        rules.dedup();
        // A fault that shows here is left for the scene to report.
        let (events, reported) =
            (std::mem::take(&mut self.commons.events), std::mem::take(&mut self.commons.reported));
        let symbols =
            symbols.script(script.name).filter(|symbols| symbols.checksum == checksum(&**script));
        self.machine.refill_budget();
        let mut inquiry = Inquiry {
            play: Play { script, here, commons: &mut self.commons },
            machine: &mut self.machine,
            seat,
            symbols,
            draft: script.clone(),
        };
        let explanations =
            rules.into_iter().map(|number| inquiry.explain_with_fault(number)).collect();
        (self.commons.events, self.commons.reported) = (events, reported);
        Ok(explanations)
    }
}

impl Inquiry<'_> {
    fn explain_with_fault(&mut self, number: u16) -> Explanation {
        let known = self.play.commons.events.len();
        let explanation = self.explain(number);
        let fault = match self.play.commons.events.get(known) {
            Some(Event::Fault { kind, .. }) => Some(kind),
            _ => None,
        };
        Explanation { fault, ..explanation }
    }

    fn explain(&mut self, number: u16) -> Explanation {
        let (script, scene, now) = (self.play.script, &self.play.here.scene, self.play.now());
        let (rule, member) = (&script.rules[usize::from(number)], &scene.members[self.seat]);
        let left = |until: i64| {
            (until > now && until != i64::MAX).then(|| Duration::from_micros((until - now) as u64))
        };
        let plain = Explanation {
            site: script.site(rule.cell),
            standing: Standing::OtherState,
            obstacle: None,
            score: None,
            weight: None,
            time_left: None,
            fault: None,
        };
        let (of_state, of_any) = script.rules_in(member.role, member.state);
        let pauses =
            || scene.pauses.iter().filter(|pause| (pause.0.0, pause.0.1) == (member.actor, number));
        let of_the_rule = left(scene.pauses.until(member.actor, number, Word::NOTHING));
        let (is_paused, time_left) = (
            scene.pauses.until(member.actor, number, Word::NOTHING) > now,
            of_the_rule.max(pauses().filter_map(|pause| left(pause.1)).min()),
        );
        if member.running() == Some(number) {
            let time_left = member.waits_until().and_then(left);
            self.play.resume(self.machine, self.seat);
            let obstacle = self.obstacle(number, rule.until);
            self.machine.attend(Some(&self.play.here.scene.members[self.seat]));
            let score =
                rule.score.and_then(|_| self.play.best_score(self.machine, self.seat, number));
            return Explanation {
                standing: Standing::Running,
                obstacle,
                score,
                time_left,
                ..plain
            };
        }
        if !of_state.contains(&number) && (scene.is_closing() || !of_any.contains(&number)) {
            return plain;
        }
        self.machine.attend(Some(member));
        if !self.play.sifted(self.machine, rule, None) {
            return Explanation {
                standing: Standing::Fails,
                obstacle: self.obstacle(number, rule.precondition),
                ..plain
            };
        }
        if is_paused || !self.passes(number, rule, false) {
            return Explanation { standing: Standing::Paused, time_left, ..plain };
        }
        if !self.passes(number, rule, true) {
            return Explanation { standing: Standing::NoLine, ..plain };
        }
        let weight =
            rule.weight.as_ref().and_then(|weight| self.play.work_out(self.machine, weight));
        let score = rule.score.and_then(|_| self.play.best_score(self.machine, self.seat, number));
        let is_out = (rule.weight.is_some() && weight <= Some(0.0))
            || (rule.score.is_some() && score.is_none());
        Explanation {
            standing: if is_out { Standing::NoWeight } else { Standing::Matches },
            score,
            weight,
            ..plain
        }
    }

    fn passes(&mut self, number: u16, rule: &Rule, minds_lines: bool) -> bool {
        self.play.sifted(
            self.machine,
            rule,
            Some(Sieve {
                rule: number,
                minds_pauses: true,
                minds_lines,
                scoring: Scoring::Ignored,
            }),
        )
    }

    fn obstacle(&mut self, rule: u16, entry: Option<Address>) -> Option<Obstacle> {
        let (script, symbols, entry) = (self.play.script, self.symbols?, entry?);
        let end = script.code_from(entry).last()?.0;
        let mut parts = symbols.parts.iter().filter(|part| {
            entry <= part.code.start && part.code.start < part.code.end && part.code.end <= end
        });
        let part: &PartSymbol = parts.find(|part| !self.gets_to(entry, part.code.end))?;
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
                let mut rows = self
                    .play
                    .here
                    .scene
                    .members
                    .iter()
                    .flat_map(|member| self.play.rows(relation, member.actor));
                let args = rows
                    .find(|row| fits(&pattern, row))
                    .map(|row| row[..pattern.len()].iter().map(|word| word.to_value()).collect());
                fact = args.map(|args| (script.relation(relation).name, args));
            }
            _ => {}
        }
        Some(Obstacle {
            site: script.site(script.cell_at(entry)),
            span: part.text.start as usize..part.text.end as usize,
            values,
            sides,
            fact,
        })
    }

    /// Whether any match gets as far as an address. The first that does is left in the machine.
    fn gets_to(&mut self, entry: Address, address: Address) -> bool {
        let (script, at) = (self.play.script, address as usize);
        (self.draft.operations[at], self.draft.shortcuts[at]) =
            (Operation::new(script, Instruction::Accept), Shortcut::Accept);
        let gets_there =
            Play { script: &self.draft, here: self.play.here, commons: self.play.commons }
                .holds(self.machine, entry);
        (self.draft.operations[at], self.draft.shortcuts[at]) =
            (script.operations[at].clone(), script.shortcuts[at]);
        gets_there
    }
}
