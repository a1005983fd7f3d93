//! The scripts of a stage, with what is worked out about them once.

use std::sync::Arc;

use loiter_compiler::Diagnostic;
use loiter_compiler::tooling::WrittenParam;
use loiter_runtime::bytecode::{
    Action, CLOSING, Instruction, LISTEN, Relation, Rule, Scope, Script,
};
use loiter_runtime::{Name, Program, Site, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) struct Scripts {
    pub program: Program,
    pub symbols: Arc<Symbols>,
    /// Why each of the scripts that are not in the program is not.
    pub templates: Vec<(Name, Diagnostic)>,
    pub params: Vec<WrittenParam>,
    pub index: Arc<Index>,
}

/// It answers questions about a program without a pass over every script.
#[derive(Default)]
pub struct Index {
    /// The names of the scripts that are no routines, in order.
    pub scenes: Arc<[Name]>,
    /// Each script's place in the program.
    pub places: FxHashMap<Name, usize>,
    /// For each name that the game may change, how each script that declares it does so.
    pub declared: FxHashMap<Name, Vec<Relation>>,
    /// For each of those names, a bit for every argument that some script declares as `place`.
    pub place_arguments: FxHashMap<Name, u16>,
    /// How much each need moves in an hour of the day.
    pub needs: FxHashMap<Name, f64>,
    /// The facts and events that scripts which are no routines declare for their scenes.
    pub of_scenes: FxHashSet<Name>,
    /// Those that routines declare for themselves.
    pub of_routines: FxHashSet<Name>,
    /// Whether any script has to do with routines, places, the day or `lasts`.
    pub has_lives: bool,
    /// Whether any script reads the day or has a need.
    pub uses_the_day: bool,
    /// The goals that scripts declare.
    pub goals: FxHashSet<Name>,
    /// The actions that rules play.
    pub actions: FxHashSet<Name>,
    /// The rules whose action the game plays.
    pub played: FxHashSet<Site>,
    /// The rules whose `listen` ends when the speaker's line does.
    pub conversations: FxHashSet<Site>,
    /// The rules with a `.wait` that an actor can come to while its scene is closing.
    pub closing_waits: FxHashSet<Site>,
}

impl Scripts {
    pub fn new(program: Program, symbols: Symbols, templates: Vec<(Name, Diagnostic)>) -> Self {
        let index = Index::of(&program).into();
        Self { program, symbols: symbols.into(), templates, params: Vec::new(), index }
    }
}

impl Index {
    fn of(program: &Program) -> Self {
        let mut index = Self {
            scenes: program.scripts().filter(|&script| !program.is_routine(script)).collect(),
            places: program.scripts().zip(0..).collect(),
            ..Self::default()
        };
        for script in program.images() {
            for relation in script.relations.iter().filter(|it| is_the_games(it)) {
                index.declared.entry(relation.name).or_default().push(*relation);
                if relation.scope == Scope::Scene {
                    let is_routine = script.lives.is_routine;
                    let names =
                        if is_routine { &mut index.of_routines } else { &mut index.of_scenes };
                    names.insert(relation.name);
                }
            }
            index.add_lives(script);
            let goals = script.emotions.goals.iter();
            index.goals.extend(goals.map(|&(goal, _)| script.relations[usize::from(goal)].name));
            index.actions.extend(script.rules.iter().flat_map(Rule::played));
            let talks = script.rules.iter().filter(|rule| {
                rule.converses() && rule.calls_to_the_game().all(|it| it.name != LISTEN)
            });
            index.conversations.extend(talks.map(|rule| Site::new(script.name, rule.cell)));
            let played =
                script.rules.iter().filter(|rule| rule.action.name().is_some() || rule.is_joint());
            index.played.extend(played.map(|rule| Site::new(script.name, rule.cell)));
            index.closing_waits.extend(closing_waits(script));
        }
        index
    }

    fn add_lives(&mut self, script: &Script) {
        let (lives, name) = (&script.lives, |at: u16| script.relations[usize::from(at)].name);
        for &(relation, bits) in &lives.place_arguments {
            *self.place_arguments.entry(name(relation)).or_default() |= bits;
        }
        self.needs.extend(lives.needs.iter().map(|&(need, rate)| (name(need), rate)));
        self.has_lives |= *lives != Default::default() || script.cell_about_lives().is_some();
        let reads_the_day =
            |it: &_| matches!(it, Instruction::Between { .. } | Instruction::Day { .. });
        self.uses_the_day |= !lives.needs.is_empty() || script.code.iter().any(reads_the_day);
    }

    /// Whether some script declares an argument of a fact or counter as `place`.
    pub fn is_a_place(&self, name: Name, position: usize) -> bool {
        let bits = self.place_arguments.get(&name);
        bits.and_then(|bits| bits.checked_shr(position as u32)).is_some_and(|bits| bits & 1 == 1)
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
