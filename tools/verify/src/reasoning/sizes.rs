//! How large things can get: the facts of each owner, and the depth of a stack.

use loiter_runtime::bytecode::{Action, Change, Edit, Kind, Relation, Rule, Scope, Script, Term};
use loiter_runtime::{FaultKind, Name, limits};
use rustc_hash::FxHashSet;

use super::quotas::Quotas;
use super::survey::Survey;
use super::tables::TableId;
use super::values::{ACTOR, ANY_WORD, POINT, PROP, Values};

pub(super) struct Sizes<'s, 'a> {
    pub survey: &'s Survey<'a>,
    quotas: &'s Quotas,
    pub setting: usize,
    pub script: &'a Script,
    /// Of one name, waiting at once.
    most_events: usize,
}

impl<'s, 'a> Sizes<'s, 'a> {
    pub fn of(
        survey: &'s Survey<'a>,
        quotas: &'s Quotas,
        setting: usize,
        most_events: usize,
    ) -> Self {
        Self { survey, quotas, setting, script: survey.settings.all[setting].script, most_events }
    }

    /// The limits that could be passed, each with a cell to blame.
    pub fn risks(&self) -> FxHashSet<(u32, FaultKind)> {
        let (script, mut risks) = (self.script, FxHashSet::default());
        for scope in [Scope::Scene, Scope::Location, Scope::Actor, Scope::World] {
            let is_to_it =
                |change: &&Change| script.relations[usize::from(change.relation)].scope == scope;
            let additions = || self.additions().filter(is_to_it);
            if additions().next().is_some()
                && self.facts_of_one_owner(scope) > limits::FACTS as f64 / 2.0
            {
                risks.extend(additions().map(|change| (change.cell, FaultKind::TooManyFacts)));
            }
        }
        let costly = self.looks().filter(|it| it.1 > limits::MATCH_STEPS as f64);
        risks.extend(costly.map(|(cell, _)| (cell, FaultKind::RunawayMatch)));
        if self.survey.settings.all[self.setting].seats > limits::SCENE_ACTORS {
            risks.extend(script.roles.iter().map(|role| (role.cell, FaultKind::TooManyActors)));
        }
        let is_too_deep = self.depth(None, &mut Vec::new()) >= limits::NESTED_TASKS;
        for rule in self.rules() {
            let plans = rule.actions().any(|action| matches!(action, Action::Achieve(_)));
            let faults = [
                (plans, FaultKind::SearchTooLong),
                (is_too_deep && rule.calls(), FaultKind::TooDeep),
                (
                    rule.visits() && !script.lives.is_routine && self.visits_may_nest(),
                    FaultKind::CircularVisit,
                ),
            ];
            risks.extend(faults.into_iter().filter(|it| it.0).map(|it| (rule.cell, it.1)));
        }
        risks
    }

    /// The additions to names that could come to have a great many facts.
    pub fn growing(&self) -> impl Iterator<Item = &'a Change> {
        let is_large = |relation: u16| {
            self.rows(&self.script.relations[usize::from(relation)]) > limits::FACTS as f64 / 16.0
        };
        self.additions().filter(move |change| is_large(change.relation))
    }

    /// The most rows that a scene can see of a relation.
    pub fn rows(&self, relation: &Relation) -> f64 {
        self.matches(relation, self.survey.table(self.setting, relation), |_| true)
    }

    /// How many different actors, props and places some values could be.
    pub fn entities(&self, values: &Values, are_in_the_scene: bool) -> f64 {
        let (settings, setting) = (&self.survey.settings, &self.survey.settings.all[self.setting]);
        let (stage, is_a_routine) = (&settings.production.stage, setting.kind.is_none());
        let actors = if are_in_the_scene && !is_a_routine && !setting.knows_outsiders {
            setting.seats
        } else {
            stage.actors.len().max(setting.seats)
        };
        let count = |kind: u8, count: usize| if values.kinds & kind != 0 { count } else { 0 };
        let places: usize =
            values.places.iter().map(|&kind| settings.kinds[kind].locations.len()).sum();
        (count(ACTOR, actors) + count(PROP, stage.props.len()) + places) as f64
    }

    pub fn rules(&self) -> impl Iterator<Item = &'a Rule> {
        self.script
            .rules
            .iter()
            .zip(&self.survey.plays[self.setting].rules)
            .filter(|it| it.1.is_some())
            .map(|it| it.0)
    }

    fn additions(&self) -> impl Iterator<Item = &'a Change> {
        let steps =
            self.rules().flat_map(|rule| [&rule.fire, &rule.finish]).chain(&self.script.start);
        let all = steps.flat_map(|step| &self.script.changes[step.additions.range()]);
        all.filter(|change| !change.edit.is_sent())
    }

    fn facts_of_one_owner(&self, scope: Scope) -> f64 {
        let (settings, own) = (&self.survey.settings, self.survey.settings.all[self.setting].kind);
        let reaches_afar =
            |other: usize| settings.all[other].script.changes.iter().any(|it| it.place.is_some());
        let kinds: Vec<Option<usize>> = if scope == Scope::Location && reaches_afar(self.setting) {
            (0..settings.kinds.len()).map(Some).collect()
        } else {
            vec![own]
        };
        let of_kind = |kind: Option<usize>| {
            let sharing = (0..settings.all.len()).filter(|&other| match scope {
                Scope::Scene => other == self.setting,
                Scope::Location => settings.all[other].kind == kind || reaches_afar(other),
                _ => true,
            });
            let (mut rows, mut seen) = (0.0, FxHashSet::default());
            for other in sharing {
                let sizes = Self::of(self.survey, self.quotas, other, self.most_events);
                for relation in sizes.script.relations.iter().filter(|it| it.scope == scope) {
                    let table = TableId::of(other, kind, relation);
                    if seen.insert(table) {
                        rows += sizes
                            .matches(relation, table, |column| column > 0 || scope != Scope::Actor);
                    }
                }
            }
            rows
        };
        kinds.into_iter().map(of_kind).fold(0.0, f64::max)
    }

    /// How many rows of a table can differ only in the columns that are `open`.
    pub fn matches(
        &self,
        relation: &Relation,
        table: TableId,
        is_open: impl Fn(usize) -> bool,
    ) -> f64 {
        let allowed = self.quotas.get(self.setting, relation).map_or(f64::INFINITY, |quota| {
            let actors = self.entities(&Values::of_kind(ACTOR), relation.scope != Scope::Location);
            quota.most() * if is_open(quota.column) { actors } else { 1.0 }
        });
        self.combinations(relation, table, is_open).min(allowed)
    }

    /// The same, going only by the values that each column can have.
    fn combinations(
        &self,
        relation: &Relation,
        table: TableId,
        is_open: impl Fn(usize) -> bool,
    ) -> f64 {
        let setting = &self.survey.settings.all[self.setting];
        match (relation.scope, relation.kind) {
            (Scope::Prop, _) => {
                let here = setting
                    .kind
                    .and_then(|kind| self.survey.settings.kinds[kind].props.get(&relation.name));
                return here.map_or(0.0, |ends| ends[1] as f64);
            }
            // What is sent to a scene that is full is lost.
            _ if self.survey.settings.is_sent(relation) => {
                let is_never_there = self.survey.tables.rows(table).is_empty();
                return if is_never_there { 0.0 } else { limits::FACTS as f64 };
            }
            (_, Kind::Event) if self.adders(relation).next().is_some() => return f64::INFINITY,
            (_, Kind::Event) => return (self.most_events + self.starters(relation).count()) as f64,
            (Scope::Scene, Kind::Fact)
                if !relation.declared && self.adders(relation).next().is_none() =>
            {
                return self.starters(relation).count() as f64;
            }
            _ => {}
        }
        // Of columns that are each replaced by a removal of its own, only one is sure to have a single value.
        let mut replaced: Vec<usize> =
            (0..relation.arity.into()).filter(|&it| self.is_replaced(relation, &[it])).collect();
        if !self.is_replaced(relation, &replaced) {
            replaced.truncate(1);
        }
        let count = |(column, values): (usize, &Values)| {
            let is_in_the_scene =
                relation.scope == Scope::Scene || (relation.scope == Scope::Actor && column == 0);
            let words = if values.kinds & ANY_WORD != 0 {
                self.script.constants.len() + 64 * limits::LIST_ENTRIES
            } else {
                0
            };
            let count = self.entities(values, is_in_the_scene)
                + (values.words.len() + words) as f64
                + values.range.map_or(0.0, |range| range.count())
                + if values.kinds & POINT != 0 { f64::INFINITY } else { 0.0 };
            if !is_open(column) || (count > 1.0 && replaced.contains(&column)) {
                1.0
            } else {
                count
            }
        };
        let rows = self.survey.tables.rows(table).iter();
        rows.map(|row| {
            row.columns.iter().take(relation.arity.into()).enumerate().map(count).product::<f64>()
        })
        .sum()
    }

    /// Each addition to a relation, and the removals that go with it.
    fn adders(&self, relation: &Relation) -> impl Iterator<Item = (&'a Change, &'a [Change])> {
        let (script, name) = (self.script, relation.name);
        let steps = self.rules().flat_map(|rule| [&rule.fire, &rule.finish]);
        steps.flat_map(move |step| {
            let additions = script.changes[step.additions.range()].iter();
            let own =
                additions.filter(move |it| script.relations[usize::from(it.relation)].name == name);
            own.map(|change| (change, &script.changes[step.removals.range()]))
        })
    }

    /// Each addition to a relation by a `start` row.
    fn starters(&self, relation: &Relation) -> impl Iterator<Item = &'a Change> {
        let script = self.script;
        let all = script.start.iter().flat_map(|step| &script.changes[step.additions.range()]);
        all.filter(move |it| script.relations[usize::from(it.relation)] == *relation)
    }

    /// Whether each new row takes the place of any that differs from it only in these columns.
    fn is_replaced(&self, relation: &Relation, columns: &[usize]) -> bool {
        let terms = |change: &Change| &self.script.terms[change.args.range()];
        let replaces = |(addition, removals): (&Change, &[Change])| {
            removals.iter().any(|removal| {
                let is_covered = |(at, (old, new)): (usize, (&Term, &Term))| {
                    *old == Term::Any || (!columns.contains(&at) && old == new)
                };
                (removal.relation, removal.edit, addition.edit)
                    == (addition.relation, Edit::Remove, Edit::Add)
                    && terms(removal).iter().zip(terms(addition)).enumerate().all(is_covered)
            })
        };
        let mut steps = FxHashSet::default();
        relation.scope == Scope::Scene
            && !relation.declared
            && self.starters(relation).next().is_none()
            && self
                .adders(relation)
                .all(|adder| replaces(adder) && steps.insert(std::ptr::from_ref(adder.1)))
    }

    /// The most rules that can be on the stack within a task, or with `None` in all.
    fn depth(&self, task: Option<Name>, callers: &mut Vec<Option<Name>>) -> usize {
        if callers.contains(&task) || callers.len() > 4 {
            return limits::NESTED_TASKS;
        }
        callers.push(task);
        let rules = || self.rules().filter(|rule| rule.task == task);
        let tasks: FxHashSet<Name> = (rules().flat_map(Rule::actions))
            .filter_map(
                |action| if let Action::Do(task, _) = action { Some(task.name) } else { None },
            )
            .collect();
        let deepest =
            tasks.into_iter().map(|task| self.depth(Some(task), callers)).max().unwrap_or(0);
        callers.pop();
        // A means is never a step of its own plan, so each is in one chain of calls at most once.
        let means = self.rules().filter(|rule| rule.cost.is_some() && rule.calls()).count();
        let chain = (1 + means).saturating_mul(2 + deepest);
        chain
            .saturating_mul(1 + rules().filter(|rule| rule.pauses).count())
            .min(limits::NESTED_TASKS)
    }

    /// Whether a place that is visited from some scene has a scene that visits.
    fn visits_may_nest(&self) -> bool {
        let Survey { settings, plays, .. } = self.survey;
        let visiting = || {
            settings
                .all
                .iter()
                .zip(plays)
                .filter(|it| it.0.kind.is_some() && it.0.script.rules.iter().any(Rule::visits))
        };
        let hosts: FxHashSet<usize> = visiting().filter_map(|it| it.0.kind).collect();
        visiting().any(|(setting, play)| {
            let script = setting.script;
            script.rules.iter().zip(&play.rules).any(|(rule, firing)| {
                let visits = rule.actions().filter(|action| matches!(action, Action::Visit(..)));
                let mut places = visits.flat_map(|it| {
                    firing.iter().flat_map(|firing| {
                        firing.slots.row(script, &script.terms[it.args().range()])
                    })
                });
                places.any(|values| values.places.iter().any(|kind| hosts.contains(kind)))
            })
        })
    }
}
