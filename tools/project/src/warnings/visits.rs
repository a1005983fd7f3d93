//! Finds the visits that can never be made, because no role there fits the visitor's tags.

use std::sync::Arc;

use loiter_compiler::tooling::{id_of, listed};
use loiter_runtime::bytecode::{
    Action, Instruction, ME, Operand, Role, Rule, Scope, Script, Term, Trait,
};
use loiter_runtime::{Name, Site, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Need, Reviewer, Warning};
use crate::code::{constant_value, deciding_code, tags_fit};
use crate::file::{Mistake, Text};
use crate::stage::{Actor, Argument, Change, Holder, Location, Profile};

const MOST_LISTED: usize = 5;

/// One `.visit` of a rule.
struct Visit {
    site: Site,
    goal: Goal,
    role: Option<Name>,
    /// The tags that the precondition asks `.me` to have, or to lack.
    guards: Vec<(Name, bool)>,
}

/// Where the place of a visit comes from.
#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Offer(Name),
    /// An argument of one of the visitor's own facts.
    Own(Name, usize),
    Unknown,
}

type ByName<'a> = FxHashMap<Name, &'a Script>;

impl<'a> Reviewer<'a> {
    pub(super) fn visits(&mut self) {
        let played = self.production.played_scripts();
        let visits: FxHashMap<Name, Vec<Visit>> = (played.iter())
            .map(|script| (script.name, visits_of(script)))
            .filter(|(_, visits)| !visits.is_empty())
            .collect();
        if visits.is_empty() {
            return;
        }
        let scenes: ByName = self.scripts.iter().map(|&script| (script.name, script)).collect();
        let unfit = self.own_places(&visits, &scenes);
        let (casts, sorts) = (self.casts(), self.sorts_of_location());
        for script in played {
            let cast = casts.get(&script.lives.is_routine.then_some(script.name));
            for visit in visits
                .get(&script.name)
                .into_iter()
                .flatten()
                .filter(|it| !unfit.contains(&it.site))
            {
                let hosts = sorts.iter().filter(|location| match visit.goal {
                    Goal::Offer(offer) => makes_offer(location, offer, &scenes),
                    Goal::Own(..) | Goal::Unknown => true,
                });
                let roles: Vec<&Role> = hosts.flat_map(|it| visit.roles_at(it, &scenes)).collect();
                self.for_anyone(visit, &roles, cast.map_or(&[], Vec::as_slice));
            }
        }
    }

    /// Warns of a visit that nobody who plays its script can make.
    fn for_anyone(&mut self, visit: &Visit, roles: &[&Role], cast: &[&[Name]]) {
        if cast.iter().any(|tags| roles.iter().any(|role| tags_fit(tags, role))) {
            return self.review.met.push(Need::Visit(visit.site));
        }
        let is_tried = cast.iter().any(|tags| visit.is_for(tags));
        let is_explained =
            roles.iter().flat_map(|role| &role.tags).any(|tag| self.blamed.contains(&tag.0));
        let Some(first) = roles.first().filter(|_| is_tried && !is_explained) else { return };
        let cell = self.production.describe_site(visit.site);
        let message = format!("nobody can make the visit at {cell}: {}", self.needs(roles));
        let mistake = Mistake::at(self.scripts_line(), message)
            .hint("Give an actor who has that rule the tags.");
        let excuse = Some(Need::Visit(visit.site));
        self.warn(&[first.name], Warning { excuse, ..Warning::mismatch(mistake) });
    }

    /// Warns of each fact that sends an actor to a place where it fits no role. Gives the rules concerned.
    fn own_places(
        &mut self,
        visits: &FxHashMap<Name, Vec<Visit>>,
        scenes: &ByName,
    ) -> FxHashSet<Site> {
        let (production, stage, mut unfit) =
            (self.production, &self.production.stage, FxHashSet::default());
        let is_recast =
            |change: &Change| matches!(change, Change::Tags(_) | Change::Routine(Some(_)));
        let recast = stage.changes().filter(|(_, change)| is_recast(change)).flat_map(|it| it.0);
        let recast: FxHashSet<usize> =
            recast.filter_map(|group| Some(stage.actors.get(group.start)?.first)).collect();
        for (entry, actors) in self.entries().into_iter().filter(|it| !recast.contains(&it.1.start))
        {
            let actor = &stage.actors[actors.start];
            let Some(visits) = actor.routine.and_then(|routine| visits.get(&routine)) else {
                continue;
            };
            let facts = actor.facts.iter().zip(entry.facts.iter().map(Text::span));
            for (fact, span) in facts.filter(|(fact, _)| fact.holder == Holder::Actor(actor.first))
            {
                for (position, arg) in fact.args.iter().enumerate() {
                    let Argument::Place(place) = *arg else { continue };
                    let (place, goal) = (&stage.locations[place], Goal::Own(fact.name, position));
                    let tried =
                        || visits.iter().filter(|it| it.goal == goal && it.is_for(&actor.tags));
                    let roles: Vec<&Role> =
                        tried().flat_map(|it| it.roles_at(place, scenes)).collect();
                    let Some(visit) =
                        tried().next().filter(|_| !roles.iter().any(|it| actor.fits(it)))
                    else {
                        continue;
                    };
                    let why = match visit.role {
                        _ if !roles.is_empty() => self.needs(&roles),
                        Some(role) => format!("it has no role `{}`", production.name(role)),
                        None => "it has no script".into(),
                    };
                    let (name, cell) = (entry.name.get_ref(), production.describe_site(visit.site));
                    let message = format!(
                        "`{name}` can never make the visit at {cell} to `{}`: {why}",
                        place.name
                    );
                    let hint = "The rule will never match. Change the actor's tags, the place or the role.";
                    unfit.extend(tried().map(|visit| visit.site));
                    let mistake = Mistake::at(span.clone(), message).hint(hint);
                    self.warn(&[id_of(&place.name), id_of(name)], Warning::mismatch(mistake));
                }
            }
        }
        unfit
    }

    /// For each routine, the tags that its actors may have at some time. Under `None`, those of all actors.
    fn casts(&self) -> FxHashMap<Option<Name>, Vec<&'a [Name]>> {
        let stage = &self.production.stage;
        let (mut given, mut retags) = (FxHashSet::default(), Vec::new());
        for (_, change) in stage.changes() {
            match change {
                Change::Routine(routine) => given.extend(*routine),
                Change::Tags(tags) => retags.push(&tags[..]),
                _ => {}
            }
        }
        let mut casts = FxHashMap::<_, FxHashSet<&[Name]>>::default();
        for alike in stage.actors.chunk_by(Actor::shares_profile) {
            let Profile { routine, tags, .. } = &*alike[0].profile;
            for routine in [None, *routine] {
                casts.entry(routine).or_default().insert(tags);
            }
        }
        // Whom an event names is left out of account, which can only spare a warning.
        let everyone = casts.get(&None).cloned().unwrap_or_default();
        casts.extend(given.into_iter().map(|routine| (Some(routine), everyone.clone())));
        let with_retags =
            |cast: FxHashSet<_>| cast.into_iter().chain(retags.iter().copied()).collect();
        casts.into_iter().map(|(routine, cast)| (routine, with_retags(cast))).collect()
    }

    /// One of each set of locations with the same scripts and offers.
    fn sorts_of_location(&self) -> Vec<&'a Location> {
        let (production, mut seen) = (self.production, FxHashSet::default());
        let is_new = |location: &&'a Location| {
            let has_all = Arc::ptr_eq(&location.scripts, &production.index.scenes);
            seen.insert(((!has_all).then_some(&location.scripts), &location.offers))
        };
        production.stage.locations.iter().filter(is_new).collect()
    }

    fn needs(&self, roles: &[&Role]) -> String {
        let name = |name| self.production.name(name);
        let mut needs: Vec<String> = Vec::new();
        for role in roles.iter().take(MOST_LISTED) {
            let tags = role
                .tags
                .iter()
                .map(|&(tag, has)| format!("{}{}", if has { "" } else { "!" }, name(tag)));
            let need =
                format!("the role `{}` is for those tagged {}", name(role.name), listed(tags));
            needs.extend((!needs.contains(&need)).then_some(need));
        }
        needs.join(", and ")
    }
}

impl Visit {
    fn is_for(&self, tags: &[Name]) -> bool {
        self.guards.iter().all(|(tag, wanted)| tags.contains(tag) == *wanted)
    }

    fn roles_at<'s>(
        &self,
        location: &Location,
        scenes: &ByName<'s>,
    ) -> impl Iterator<Item = &'s Role> {
        let roles = location.scripts.iter().flat_map(|script| &scenes[script].roles);
        roles.filter(|role| self.role.is_none_or(|wanted| wanted == role.name))
    }
}

fn makes_offer(location: &Location, offer: Name, scenes: &ByName) -> bool {
    let declares = |script| scenes[script].lives.offers.contains(&offer);
    location.offers.contains(&offer) || location.scripts.iter().any(declares)
}

/// One whose role is a variable could ask for any.
fn visits_of(script: &Script) -> Vec<Visit> {
    let of_rule = |rule: &Rule| {
        let visits = rule.actions().filter_map(|action| {
            let Action::Visit(call, role) = *action else { return None };
            Some(Visit {
                site: Site::new(script.name, rule.cell),
                goal: goal_of(script, rule, *script.terms[call.args.range()].first()?),
                role: role.and_then(|role| word(script, Term::Is(role))),
                guards: guards_of(script, rule),
            })
        });
        visits.collect::<Vec<_>>()
    };
    script.rules.iter().flat_map(of_rule).collect()
}

fn goal_of(script: &Script, rule: &Rule, place: Term) -> Goal {
    let (Term::Is(Operand::Slot(slot)), Some(entry)) = (place, rule.precondition) else {
        return Goal::Unknown;
    };
    let mut sources = deciding_code(script, entry).filter_map(|(_, instruction)| {
        let terms = &script.terms[instruction.span().range()];
        let position = terms.iter().position(|&term| term == Term::Bind(slot));
        let goal = match instruction {
            _ if position.is_none() && instruction.output() != Some(slot) => return None,
            Instruction::Place { offer, .. } => word(script, Term::Is(offer)).map(Goal::Offer),
            Instruction::Each { relation, .. } if terms[0] == Term::Is(Operand::Slot(ME)) => {
                let relation = Some(script.relations[usize::from(relation)])
                    .filter(|it| it.scope == Scope::Actor);
                relation.zip(position).map(|(relation, at)| Goal::Own(relation.name, at))
            }
            _ => None,
        };
        Some(goal.unwrap_or(Goal::Unknown))
    });
    sources.next().filter(|_| sources.next().is_none()).unwrap_or(Goal::Unknown)
}

/// One on a side of a `|` is taken for a must too, which can only spare a warning.
fn guards_of(script: &Script, rule: &Rule) -> Vec<(Name, bool)> {
    let Some(entry) = rule.precondition else { return Vec::new() };
    let deciding: FxHashSet<_> = deciding_code(script, entry).map(|(address, _)| address).collect();
    let guards = script.code_from(entry).filter_map(|(address, instruction)| {
        let Instruction::Describe { by: Trait::Tag, args } = instruction else { return None };
        let [Term::Is(Operand::Slot(ME)), tag] = script.terms[args.range()] else { return None };
        Some((word(script, tag)?, deciding.contains(&address)))
    });
    guards.collect()
}

fn word(script: &Script, term: Term) -> Option<Name> {
    if let Value::Symbol(word) = constant_value(script, term)? { Some(word) } else { None }
}
