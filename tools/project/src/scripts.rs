//! The scripts of a stage, with what is worked out about them once.

use std::sync::Arc;

use loiter_compiler::Diagnostic;
use loiter_runtime::bytecode::{Action, CLOSING, Relation, Scope, Script};
use loiter_runtime::{Name, Program, Site, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) struct Scripts {
    pub program: Program,
    pub symbols: Arc<Symbols>,
    /// Why each of the scripts that are not in the program is not.
    pub templates: Vec<(Name, Diagnostic)>,
    pub index: Arc<Index>,
}

/// It answers questions about a program without a pass over every script.
#[derive(Default)]
pub struct Index {
    /// The scripts' names, in order.
    pub all: Arc<[Name]>,
    /// Each script's place in that order.
    pub places: FxHashMap<Name, usize>,
    /// For each name that the game may change, how each script that declares it does so.
    pub declared: FxHashMap<Name, Vec<Relation>>,
    /// The goals that scripts declare.
    pub goals: FxHashSet<Name>,
    /// The actions that rules play.
    pub actions: FxHashSet<Name>,
    /// The rules whose action the game plays.
    pub played: FxHashSet<Site>,
    /// The rules with a `.wait` that an actor can come to while its scene is closing.
    pub closing_waits: FxHashSet<Site>,
}

impl Scripts {
    pub fn new(program: Program, symbols: Symbols, templates: Vec<(Name, Diagnostic)>) -> Self {
        let index = Index::of(&program).into();
        Self { program, symbols: symbols.into(), templates, index }
    }
}

impl Index {
    fn of(program: &Program) -> Self {
        let mut index = Self {
            all: program.scripts().collect(),
            places: program.scripts().zip(0..).collect(),
            ..Self::default()
        };
        for script in program.images() {
            for relation in script.relations.iter().filter(|it| is_the_games(it)) {
                index.declared.entry(relation.name).or_default().push(*relation);
            }
            let goals = script.emotions.goals.iter();
            index.goals.extend(goals.map(|&(goal, _)| script.relations[usize::from(goal)].name));
            index.actions.extend(script.rules.iter().filter_map(|rule| rule.action.name()));
            let played = script.rules.iter().filter(|rule| rule.action.name().is_some());
            index.played.extend(played.map(|rule| Site::new(script.name, rule.cell)));
            index.closing_waits.extend(closing_waits(script));
        }
        index
    }
}

/// Whether the game may change it.
pub(crate) fn is_the_games(relation: &Relation) -> bool {
    relation.declared && relation.scope != Scope::Prop
}

fn closing_waits(script: &Script) -> Vec<Site> {
    let (mut waits, mut states, mut seen) = (Vec::new(), vec![CLOSING], FxHashSet::default());
    while let Some(state) = states.pop() {
        let rules = (0..script.roles.len()).flat_map(|role| script.rules_for(role, Some(state)));
        for rule in rules.map(|&rule| &script.rules[usize::from(rule)]) {
            if matches!(rule.action, Action::Wait(_)) {
                waits.push(Site::new(script.name, rule.cell));
            }
            let next = rule.next_state.into_iter().chain(rule.fail_state);
            states.extend(next.filter(|&state| seen.insert(state)));
        }
    }
    waits
}
