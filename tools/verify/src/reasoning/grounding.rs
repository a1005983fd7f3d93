//! Spells clauses out for a few individuals. Everyone and everything else is lumped together as "another".

use loiter_runtime::Name;
use loiter_runtime::bytecode::{Action, Rule, Script, Step, Trait};

use super::clauses::{Clause, Pattern, Variable};
use super::paths::paths;
use super::survey::Survey;
use super::values::{ACTOR, GONE, Values};

const MOST_BINDINGS: usize = 2_000;

/// An individual's number, or `None` for another.
pub(super) type Who = Option<usize>;

/// A bit for each atom. One that names another says only that there may be such a fact.
pub(super) type Atoms = u128;

#[derive(Clone)]
pub(super) struct Individual {
    /// Whether it is an actor who may join the scene and leave it.
    pub is_actor: bool,
    pub values: Values,
    /// The only role that it can have.
    pub role: Option<usize>,
}

pub(super) struct Grounding<'a> {
    pub script: &'a Script,
    pub individuals: Vec<Individual>,
    relations: Vec<u16>,
    atoms: Vec<(u16, Vec<Who>)>,
    /// Those that name only individuals.
    pub exact: Atoms,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Guard {
    /// One of each must hold.
    pub present: Vec<Atoms>,
    pub absent: Atoms,
    /// Those that must be the oldest of their name, and those that must not.
    pub oldest: Atoms,
    pub not_oldest: Atoms,
    pub members: Vec<(usize, Option<(Trait, Name)>)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Effect {
    pub removed: Atoms,
    pub added: Atoms,
}

/// A rule with a value for each variable that matters.
#[derive(Clone, PartialEq)]
pub(super) struct Instance {
    pub guard: Guard,
    pub fire: Effect,
    pub running: Running,
}

/// What is left of an instance once it has fired.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Running {
    pub rule: usize,
    pub me: Who,
    /// A bit for each individual whose leaving fails the action.
    pub named: u8,
    pub claims: Atoms,
    pub finish: Effect,
}

impl Effect {
    pub fn applied_to(self, facts: Atoms) -> Atoms {
        facts & !self.removed | self.added
    }
}

impl Individual {
    pub fn actor(role: Option<usize>) -> Self {
        Self { is_actor: true, values: Values::of_kind(ACTOR), role }
    }

    fn may_be_among(&self, values: &Values) -> bool {
        !self.values.shared_with(values).is_empty()
    }

    /// The ways in which something with these values can be an individual.
    pub fn kinds_of(values: &Values, has_members: bool) -> Vec<Self> {
        let joining = if has_members { values.kinds & ACTOR } else { 0 };
        let rest = Values { kinds: values.kinds & !(joining | GONE), ..values.clone() };
        let both = [
            Self { is_actor: true, values: Values::of_kind(joining), role: None },
            Self { is_actor: false, values: rest, role: None },
        ];
        both.into_iter().filter(|it| !it.values.is_empty()).collect()
    }
}

impl<'a> Grounding<'a> {
    /// `None` if there are too many atoms.
    pub fn of(
        survey: &Survey<'a>,
        setting: usize,
        individuals: Vec<Individual>,
        relations: &[u16],
    ) -> Option<Self> {
        let (script, mut atoms) = (survey.settings.all[setting].script, Vec::new());
        for &number in relations {
            let relation = &script.relations[usize::from(number)];
            let choices = (0..relation.arity.into()).map(|position| {
                let column = survey.tables.column(survey.table(setting, relation), position);
                (0..individuals.len())
                    .filter(|&it| individuals[it].may_be_among(&column))
                    .map(Some)
                    .chain([None])
                    .collect()
            });
            atoms.extend(combinations(choices.collect())?.into_iter().map(|args| (number, args)));
        }
        (atoms.len() <= Atoms::BITS as usize).then_some(())?;
        let mut grounding =
            Self { script, individuals, relations: relations.to_vec(), atoms, exact: 0 };
        grounding.exact = grounding.atoms_where(|_, args| !args.contains(&None));
        Some(grounding)
    }

    pub fn mentions(&self, individual: usize) -> Atoms {
        self.atoms_where(|_, args| args.contains(&Some(individual)))
    }

    pub fn atoms_of(&self, relation: u16) -> Atoms {
        self.atoms_where(|other, _| other == relation)
    }

    /// The ways in which individuals alone can make a clause true, perhaps with one of them as `.me`.
    pub fn guards_among_individuals(&self, clause: &Clause, me: Who) -> Option<Vec<Guard>> {
        let mut variables = self.variables(clause, &clause.facts);
        variables.extend(me.filter(|_| !variables.contains(&0)).map(|_| 0));
        let all = self.bindings(clause, &variables)?.into_iter().filter(|binding| {
            variables.iter().all(|&at| binding[at] != Some(None))
                && (me.is_none() || binding[0] == Some(me))
        });
        Some(all.filter_map(|binding| self.guard(clause, &binding)).collect())
    }

    fn variables(&self, clause: &Clause, patterns: &[(Pattern, bool)]) -> Vec<Variable> {
        variables(clause, patterns, &self.relations)
    }

    /// With `may_fault`, a finish that would add what there can never be is taken for one that has a fault.
    pub fn instances(&self, number: usize, rule: &Rule, may_fault: bool) -> Option<Vec<Instance>> {
        let (script, mut instances) = (self.script, Vec::new());
        for path in paths(script, rule.precondition)? {
            let mut clause = Clause::of(script, &path);
            rule.prompt.iter().for_each(|prompt| clause.forget_slot(prompt.into));
            let fire = clause.changes(script, &rule.fire);
            let is_plain = matches!(rule.action, Action::Play(_)) && !rule.has_steps();
            let named = clause.args(
                script,
                if is_plain { &script.terms[rule.action.args().range()] } else { &[] },
            );
            let finish = clause.changes(script, &rule.finish);
            let mut variables =
                self.variables(&clause, &[&clause.facts[..], &fire, &finish].concat());
            variables.extend((!variables.contains(&0)).then_some(0));
            for binding in self.bindings(&clause, &variables)? {
                let parts = self
                    .guard(&clause, &binding)
                    .zip(self.effect(&fire, &binding))
                    .zip(self.effect(&finish, &binding).or(may_fault.then(Effect::default)));
                let Some(((guard, fire), finish)) = parts else { continue };
                let named = named
                    .iter()
                    .filter_map(|&arg| binding[arg?]?)
                    .fold(0, |bits, it| bits | 1 << it);
                let me = binding[0].flatten();
                let claims = fire.added & self.exact & me.map_or(0, |me| self.mentions(me));
                let running = Running { rule: number, me, named, claims, finish };
                instances.extend(
                    Some(Instance { guard, fire, running }).filter(|it| !instances.contains(it)),
                );
            }
        }
        Some(instances)
    }

    /// The ways in which a `start` row can go.
    pub fn starts(&self, step: &Step) -> Option<Vec<Effect>> {
        let mut clause = Clause::of(self.script, &[]);
        let changes = clause.changes(self.script, step);
        let bindings = self.bindings(&clause, &self.variables(&clause, &changes))?;
        Some(bindings.iter().filter_map(|binding| self.effect(&changes, binding)).collect())
    }

    fn atoms_where(&self, is_wanted: impl Fn(u16, &[Who]) -> bool) -> Atoms {
        self.atoms
            .iter()
            .rev()
            .fold(0, |bits, atom| bits << 1 | Atoms::from(is_wanted(atom.0, &atom.1)))
    }

    /// In each, the variables that are left out have `None`.
    fn bindings(&self, clause: &Clause, variables: &[Variable]) -> Option<Vec<Vec<Option<Who>>>> {
        let numbers = || 0..self.individuals.len();
        let choices = clause.constants.iter().enumerate().map(|(variable, &constant)| {
            let is_it =
                |&it: &usize| constant.is_some() && self.individuals[it].values.only() == constant;
            let values =
                constant.map(Values::of).or((variable == 0).then(|| Values::of_kind(ACTOR)));
            let may_be = |&it: &usize| {
                values.as_ref().is_none_or(|values| self.individuals[it].may_be_among(values))
            };
            match numbers().find(is_it) {
                _ if !variables.contains(&variable) => vec![None],
                Some(it) => vec![Some(Some(it))],
                None => numbers().filter(may_be).map(Some).chain([None]).map(Some).collect(),
            }
        });
        combinations(choices.collect())
    }

    /// The atoms that fit, and whether the pattern covers each of them whole.
    fn fitting(&self, pattern: &Pattern, binding: &[Option<Who>]) -> (Atoms, bool) {
        let args: Vec<Option<Who>> = pattern.args.iter().map(|&arg| binding[arg?]).collect();
        let fits =
            |atom: &[Who]| args.iter().zip(atom).all(|(arg, who)| arg.is_none_or(|it| it == *who));
        (
            self.atoms_where(|relation, atom| relation == pattern.relation && fits(atom)),
            !args.contains(&Some(None)),
        )
    }

    /// `None` if the binding cannot match.
    fn guard(&self, clause: &Clause, binding: &[Option<Who>]) -> Option<Guard> {
        let mut guard = Guard::default();
        for &([one, other], are_same) in &clause.pairs {
            if let Some((one, other)) =
                binding[one].zip(binding[other]).filter(|it| it.0.or(it.1).is_some())
            {
                ((one == other) == are_same).then_some(())?;
            }
        }
        for (pattern, is_there) in
            clause.facts.iter().filter(|it| self.relations.contains(&it.0.relation))
        {
            match self.fitting(pattern, binding) {
                (atoms, _) if *is_there => guard.present.push(Some(atoms).filter(|&it| it != 0)?),
                (atoms, true) => guard.absent |= atoms,
                _ => {}
            }
        }
        for (pattern, is_oldest) in &clause.oldest {
            // Any other fact could go unnoticed, with a prop that is despawned.
            let is_a_member = |arg: &Option<Variable>| {
                arg.and_then(|it| binding[it]?).is_some_and(|it| self.individuals[it].is_actor)
            };
            let fitting = self.fitting(pattern, binding).0;
            if pattern.args.iter().all(is_a_member) {
                *if *is_oldest { &mut guard.oldest } else { &mut guard.not_oldest } |= fitting;
            }
            if *is_oldest {
                guard.not_oldest |= self.atoms_of(pattern.relation) & !fitting;
            }
        }
        let members = clause.members.iter().filter_map(|&(who, by)| Some((binding[who]??, by)));
        guard.members = members.filter(|it| self.individuals[it.0].is_actor).collect();
        Some(guard)
    }

    /// `None` if it would add a fact that there can never be.
    fn effect(&self, changes: &[(Pattern, bool)], binding: &[Option<Who>]) -> Option<Effect> {
        let mut effect = Effect::default();
        for (pattern, is_added) in
            changes.iter().filter(|it| self.relations.contains(&it.0.relation))
        {
            match self.fitting(pattern, binding) {
                (atoms, _) if *is_added => effect.added |= Some(atoms).filter(|&it| it != 0)?,
                (atoms, true) => effect.removed |= atoms,
                _ => {}
            }
        }
        Some(effect)
    }
}

/// Those of some patterns on some relations, and those that must be in the scene.
pub(super) fn variables(
    clause: &Clause,
    patterns: &[(Pattern, bool)],
    relations: &[u16],
) -> Vec<Variable> {
    let args = patterns
        .iter()
        .filter(|it| relations.contains(&it.0.relation))
        .flat_map(|it| it.0.args.iter().flatten().copied());
    let mut all: Vec<Variable> =
        args.chain(clause.members.iter().filter(|it| it.1.is_some()).map(|it| it.0)).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// Each way to take one from every list. `None` if there are too many.
pub(super) fn combinations<T: Clone>(lists: Vec<Vec<T>>) -> Option<Vec<Vec<T>>> {
    lists.into_iter().try_fold(vec![Vec::new()], |all: Vec<Vec<T>>, list| {
        let longer = all.iter().flat_map(|start| {
            list.iter().map(move |last| [&start[..], std::slice::from_ref(last)].concat())
        });
        (all.len() * list.len() <= MOST_BINDINGS).then(|| longer.collect())
    })
}
