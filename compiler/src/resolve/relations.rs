//! Keeps track of what each name of a fact or counter means, within a script and across a build.

use std::ops::Index;

use loiter_runtime::bytecode::{Kind, Scope};
use loiter_runtime::limits;
use rustc_hash::FxHashMap;

use super::built_ins::BuiltIn;
use super::values::{Lowering, Setting};
use super::{Outcome, Resolver, Stop, over_limit};
use crate::cell::{Span, Spot};
use crate::diagnostic::{Code, Diagnostic, Fallible, counted};
use crate::ir::{Relation, RelationId, Script};
use crate::names::{Names, Word};
use crate::syntax::Ident;

#[derive(Default)]
pub(super) struct Relations {
    all: Vec<(Relation, Usage)>,
    by_name: FxHashMap<Word, RelationId>,
    counters: Vec<Word>,
}

/// What decides whether an undeclared name is a kind of prop, and what that would make wrong.
#[derive(Default)]
struct Usage {
    in_closest_of: bool,
    raised: bool,
    removed_at: Option<Spot>,
    read_by_when_at: Vec<Spot>,
}

impl Index<RelationId> for Relations {
    type Output = Relation;

    fn index(&self, id: RelationId) -> &Relation {
        &self.all[id].0
    }
}

impl Relations {
    pub fn find(&self, name: Word) -> Option<RelationId> {
        self.by_name.get(&name).copied()
    }

    pub fn add(&mut self, relation: Relation) -> Fallible<RelationId> {
        if relation.arity > limits::ARGUMENTS {
            return Err(over_limit(relation.spot, limits::ARGUMENTS, "arguments here"));
        }
        if self.all.len() == limits::FACT_NAMES {
            return Err(over_limit(
                relation.spot,
                limits::FACT_NAMES,
                "different facts in this script",
            ));
        }
        self.by_name.insert(relation.name, self.all.len());
        self.counters.extend(relation.is_counter().then_some(relation.name));
        self.all.push((relation, Usage::default()));
        Ok(self.all.len() - 1)
    }

    pub fn note_closest_of(&mut self, id: RelationId) {
        self.all[id].1.in_closest_of = true;
    }

    pub fn note_places(&mut self, id: RelationId, arguments: u16) {
        self.all[id].0.place_arguments |= arguments;
    }

    pub fn note_change(
        &mut self,
        id: RelationId,
        removes: bool,
        is_by_a_director: bool,
        spot: Spot,
    ) -> Fallible<()> {
        let (relation, usage) = &mut self.all[id];
        if relation.scope == Scope::Prop || (relation.scope == Scope::World && !is_by_a_director) {
            return Err(read_only(relation, spot));
        }
        usage.raised |= !removes;
        if removes {
            usage.removed_at.get_or_insert(spot);
        }
        Ok(())
    }
}

impl Relation {
    pub(crate) fn is_counter(&self) -> bool {
        matches!(self.kind, Kind::Counter { .. })
    }

    /// Such as "a location counter".
    fn describe(&self) -> &'static str {
        match (self.scope, self.is_counter()) {
            _ if self.kind == Kind::Event => "an event",
            (Scope::Prop, _) => "a kind of prop",
            (Scope::Scene, false) => "a scene fact",
            (Scope::Scene, true) => "a scene counter",
            (Scope::Location, false) => "a location fact",
            (Scope::Location, true) => "a location counter",
            (Scope::Actor, false) => "an actor fact",
            (Scope::Actor, true) => "an actor counter",
            (Scope::World, false) => "a world fact",
            (Scope::World, true) => "a world counter",
        }
    }

    /// An error at `later`, unless it means the same as this one.
    pub(super) fn check_same(&self, later: &Self, names: &Names) -> Fallible<()> {
        let name = names.spelling(self.name);
        if self.describe() == later.describe() {
            return self.check_arity(name, later.arity, &later.spot);
        }
        let message =
            format!("`{name}` is {} here, but {} elsewhere", later.describe(), self.describe());
        let hint = if self.declared && later.declared {
            "Declare it in the same way everywhere, or rename one of them."
        } else {
            "A fact that its script does not declare belongs to the scene. Declare it in both, or rename one."
        };
        Err(Diagnostic::new(Code::ScopeConflict, later.spot.clone(), message)
            .also(self.spot.clone(), self.describe())
            .hint(hint))
    }

    fn check_arity(&self, name: &str, given: usize, spot: &Spot) -> Fallible<()> {
        if given == self.arity {
            return Ok(());
        }
        let expected = counted(self.arity, "argument");
        let message =
            format!("`{name}` has {} here, but {expected} elsewhere", counted(given, "argument"));
        Err(Diagnostic::new(Code::ArgumentCount, spot.clone(), message)
            .also(self.spot.clone(), expected)
            .hint("A name always has the same number of arguments. Where one does not matter, write `_`."))
    }
}

impl Resolver<'_> {
    pub(super) fn counter_named(&self, name: &str) -> Option<RelationId> {
        self.relations.find(self.names.find(name)?).filter(|&id| self.relations[id].is_counter())
    }

    pub(super) fn counter_names(&self) -> impl Iterator<Item = &str> {
        self.relations.counters.iter().map(|&name| self.names.spelling(name))
    }

    pub(super) fn not_a_counter(&self, name: &str, arity: usize, spot: Spot) -> Stop {
        self.undeclared(|| {
            let message = format!("`{name}` is not a counter, so it has no number");
            let error = Diagnostic::new(Code::NotANumber, spot, message);
            if let Some(built_in) = BuiltIn::named(name) {
                return error.hint(format!("Did you mean `.{}`, with a dot?", built_in.name));
            }
            let args = if arity > 0 {
                format!("({})", vec!["x"; arity].join(", "))
            } else {
                String::new()
            };
            let declare =
                format!("To make it one, declare it: `scene` with the value `{name}{args} = 0`.");
            error.suggest(name, self.counter_names()).or_hint(declare)
        })
    }

    /// Settles which undeclared names are kinds of prop.
    pub(super) fn finish_relations(&mut self) -> Vec<Relation> {
        let all =
            std::mem::take(&mut self.relations.all).into_iter().map(|(mut relation, usage)| {
                let could_be_a_prop = !relation.declared && !self.lives.is_routine;
                if could_be_a_prop && usage.in_closest_of && !usage.raised && !self.broken {
                    (relation.scope, relation.declared, relation.is_guessed_prop) =
                        (Scope::Prop, true, true);
                    self.report.extend(usage.removed_at.map(|spot| read_only(&relation, spot)));
                }
                let is_known =
                    relation.declared || !(self.incomplete || usage.in_closest_of && self.broken);
                if matches!(relation.scope, Scope::Scene | Scope::Actor) && is_known {
                    let name = self.names.spelling(relation.name);
                    self.report.extend(usage.read_by_when_at.into_iter().map(|spot| {
                        let message = format!(
                            "`{name}` is {}, and `when` is looked at before there is a scene",
                            relation.describe()
                        );
                        Diagnostic::new(Code::Misplaced, spot, message)
                            .hint(format!("Declare `{name}` as `world` or `location`."))
                    }));
                }
                relation
            });
        all.collect()
    }
}

impl Lowering<'_, '_> {
    pub fn fact(&mut self, name: &Ident, arity: usize, span: Span) -> Outcome<RelationId> {
        let name = self.resolver.names.intern(&name.text, &self.cell.spot(name.span));
        self.fact_named(name, arity, span)
    }

    /// A name that is used for the first time, undeclared, is a scene fact.
    pub fn fact_named(&mut self, name: Word, arity: usize, span: Span) -> Outcome<RelationId> {
        let (spot, relations) = (self.cell.spot(span), &mut self.resolver.relations);
        let fresh = || Relation {
            name,
            arity,
            scope: Scope::Scene,
            kind: Kind::Fact,
            declared: false,
            is_guessed_prop: false,
            place_arguments: 0,
            spot,
        };
        let id = relations.find(name).map_or_else(|| relations.add(fresh()), Ok)?;
        if relations[id].is_counter() {
            let text = self.spot(span).text().to_owned();
            let hint = if self.in_condition {
                format!("Compare it with something, as in `{text} > 0`.")
            } else {
                format!("Change it under `ADD`, as in `{text} += 1` or `{text} = 0`.")
            };
            return Err(self.misplaced(
                span,
                format!("`{}` is a counter, not a fact", self.resolver.names.spelling(name)),
                hint,
            ));
        }
        self.use_relation(id, arity, span).map(|()| id)
    }

    pub fn use_relation(&mut self, id: RelationId, arity: usize, span: Span) -> Outcome<()> {
        let (spot, (relation, usage)) =
            (self.cell.spot(span), &mut self.resolver.relations.all[id]);
        relation.check_arity(self.resolver.names.spelling(relation.name), arity, &spot)?;
        usage.read_by_when_at.extend((self.setting == Setting::When).then_some(spot));
        self.check_reach(id, span)
    }
}

/// A location, actor or world name must mean the same in every script of a build.
pub(super) fn check_agreement(scripts: &[Script], names: &Names, report: &mut Vec<Diagnostic>) {
    let relations = || scripts.iter().flat_map(|script| &script.relations);
    let mut shared: FxHashMap<Word, &Relation> = FxHashMap::default();
    for relation in
        relations().filter(|relation| !matches!(relation.scope, Scope::Scene | Scope::Prop))
    {
        shared.entry(relation.name).or_insert(relation);
    }
    report.extend(
        relations()
            .filter_map(|relation| shared.get(&relation.name)?.check_same(relation, names).err()),
    );
}

fn read_only(relation: &Relation, spot: Spot) -> Diagnostic {
    let hint = match relation.scope {
        Scope::Prop => {
            "The game adds and removes props. To mark one, use a fact of your own, such as `broken(Chair)`."
        }
        _ => {
            "Every scene reads it. If rules should change it, declare it as `location` or `scene`, or change it in a `director`."
        }
    };
    Diagnostic::new(
        Code::ReadOnlyFact,
        spot,
        format!("this is {}, which only the game may change", relation.describe()),
    )
    .also(relation.spot.clone(), relation.describe())
    .hint(hint)
}
