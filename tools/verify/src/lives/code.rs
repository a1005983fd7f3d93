//! What the scripts of a stage can do to a scene that is not their own.

use loiter_project::Production;
use loiter_project::code::constant_value;
use loiter_runtime::bytecode::{Edit, Instruction, Rule, Scope, Script, Term, Trait};
use loiter_runtime::{Name, Site, Value};
use rustc_hash::FxHashSet;

/// A cell, and the rest of a sentence that begins with it.
pub(super) type Cause = (Site, String);

pub(super) struct Reaches<'a> {
    production: &'a Production,
    /// Those of every script, since a need is one throughout the build.
    needs: FxHashSet<Name>,
    finder: Finder,
    /// The rules that visit, each with what its own precondition finds.
    visits: Vec<(Site, Finder)>,
    /// Each offer that a rule is `OPEN_TO`.
    meetings: Vec<(Site, Name)>,
    /// Each location fact that is changed with `.at`.
    deliveries: Vec<(Site, Name)>,
    /// Each change that can reach any scene: a signal, or a director's change to a world fact.
    news: Vec<(Site, Name)>,
}

/// How some code can come by a place.
#[derive(Default)]
struct Finder {
    finds_any: bool,
    offers: FxHashSet<Name>,
    /// The facts that it reads, which may name one.
    facts: FxHashSet<Name>,
}

impl<'a> Reaches<'a> {
    pub fn of(production: &'a Production) -> Self {
        let needs = production.program.images().flat_map(|script| {
            script.lives.needs.iter().map(|need| script.relations[usize::from(need.0)].name)
        });
        let needs = needs.collect();
        let (finder, visits, meetings, deliveries, news) = Default::default();
        let mut reaches = Self { production, needs, finder, visits, meetings, deliveries, news };
        // A made-up stage has one script, but a game would play the rest of its build too.
        if production.stage.is_improvised {
            production.program.images().for_each(|script| reaches.add(script));
        } else {
            production.played_scripts().into_iter().for_each(|script| reaches.add(script));
        }
        reaches
    }

    /// Something in the script itself.
    pub fn own_use(&self, script: &Script) -> Option<Cause> {
        if let Some(cell) = script.cell_about_senses() {
            let what = "senses or signals, and the search does not know where people stand";
            return Some((Site::new(script.name, cell), what.into()));
        }
        let is_a_need =
            |relation: u16| self.needs.contains(&script.relations[usize::from(relation)].name);
        let reading = || script.code.iter().position(|it| it.relation().is_some_and(is_a_need));
        let cell = (script.cell_about_lives())
            .or_else(|| Some(script.cell_at(reading()? as u32)))
            .or_else(|| Some(script.changes.iter().find(|it| is_a_need(it.relation))?.cell))?;
        let what = "uses places, the day, a need, a sequence, a pause, a task, a plan, a conversation or a change of role, and the search does not follow those";
        Some((Site::new(script.name, cell), what.into()))
    }

    /// Whether any script can come by a place with these offers, without a fact of the stage that names it.
    pub fn can_find(&self, offers: &[Name]) -> bool {
        self.finder.finds(offers, &[])
    }

    /// The rule that is likeliest to visit a place. Any may, since one rule can note a place for another.
    pub fn visit(&self, offers: &[Name], named_by: &[Name]) -> Option<Cause> {
        let likeliest = self.visits.iter().find(|(_, finder)| finder.finds(offers, named_by));
        let (site, _) = likeliest.or(self.visits.first())?;
        Some((*site, "may send a visitor here, and the search does not follow visits".into()))
    }

    pub fn meeting(&self, offers: &[Name]) -> Option<Cause> {
        let &(site, offer) = self.meetings.iter().find(|(_, offer)| offers.contains(offer))?;
        let offer = self.production.name(offer);
        Some((
            site,
            format!("is open to `{offer}`, and the search does not follow actors with routines"),
        ))
    }

    pub fn delivery(&self, reads: &FxHashSet<Name>) -> Option<Cause> {
        self.first_read(&self.deliveries, reads)
    }

    pub fn news(&self, reads: &FxHashSet<Name>) -> Option<Cause> {
        self.first_read(&self.news, reads)
    }

    fn first_read(&self, changes: &[(Site, Name)], reads: &FxHashSet<Name>) -> Option<Cause> {
        let &(site, fact) = changes.iter().find(|(_, fact)| reads.contains(fact))?;
        let fact = self.production.name(fact);
        Some((site, format!("may change `{fact}` from afar, and the search does not follow that")))
    }

    fn add(&mut self, script: &Script) {
        let site = |cell| Site::new(script.name, cell);
        self.finder.add(script, script.code.iter().copied());
        for rule in &script.rules {
            self.visits.extend(rule.visits().then(|| (site(rule.cell), Finder::of(script, rule))));
            self.meetings.extend(rule.open_to.iter().map(|&offer| (site(rule.cell), offer)));
        }
        for change in &script.changes {
            let relation = &script.relations[usize::from(change.relation)];
            if change.place.is_some() {
                self.deliveries.push((site(change.cell), relation.name));
            } else if matches!(change.edit, Edit::Signal(_)) || relation.scope == Scope::World {
                self.news.push((site(change.cell), relation.name));
            }
        }
    }
}

impl Finder {
    fn of(script: &Script, rule: &Rule) -> Self {
        let mut finder = Self::default();
        let code = rule.precondition.into_iter().flat_map(|entry| script.code_from(entry));
        finder.add(script, code.map(|(_, instruction)| instruction));
        finder
    }

    fn add(&mut self, script: &Script, code: impl Iterator<Item = Instruction>) {
        for instruction in code {
            match instruction {
                Instruction::Place { offer, .. } => match constant_value(script, Term::Is(offer)) {
                    Some(Value::Symbol(offer)) => _ = self.offers.insert(offer),
                    _ => self.finds_any = true,
                },
                Instruction::Describe { by: Trait::Place, args } => {
                    self.finds_any |= matches!(script.terms[args.range()], [_, Term::Bind(_), ..]);
                }
                _ => {
                    let relation = instruction.relation();
                    self.facts.extend(relation.map(|it| script.relations[usize::from(it)].name));
                }
            }
        }
    }

    fn finds(&self, offers: &[Name], named_by: &[Name]) -> bool {
        self.finds_any
            || offers.iter().any(|offer| self.offers.contains(offer))
            || named_by.iter().any(|fact| self.facts.contains(fact))
    }
}
