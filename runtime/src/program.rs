//! Loaded bytecode: scripts that are known to be valid and to agree with each other.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::bytecode::{self, Address, Constant, Instruction, Relation, Scope};
use crate::error::LoadError;
use crate::event::Site;
use crate::feelings::{Goal, Nature, RESERVED};
use crate::machine::{Operation, Shortcut};
use crate::name::{Name, TextId};
use crate::scene::{Checks, Gate, frame_width};
use crate::value::Word;

/// Validated bytecode. Cloning is cheap, and any number of worlds and threads can share it.
#[derive(Clone)]
pub struct Program(Arc<Linked>);

#[derive(Default)]
struct Linked {
    scripts: Vec<Script>,
    by_name: FxHashMap<Name, u32>,
    /// For each name of a fact or counter, how each script uses it, in the scripts' order.
    relations: FxHashMap<Name, Vec<Relation>>,
    /// The words, and for a line its id.
    texts: FxHashMap<TextId, (String, Option<String>)>,
    /// As the first script to declare each has it.
    goals: FxHashMap<Name, Goal>,
    nature: Nature,
}

/// A valid script, with what the runtime works out about it once.
#[derive(Clone)]
pub(crate) struct Script {
    image: bytecode::Script,
    pub words: Vec<Word>,
    /// Both by address.
    pub operations: Vec<Operation>,
    pub shortcuts: Vec<Shortcut>,
    /// How many of the relations belong to the scene.
    pub scene_relations: usize,
    /// The most words that any rule keeps while its action runs.
    pub frame_width: usize,
    /// By rule, what must be looked at while its action runs.
    pub checks: Vec<Checks>,
    /// By rule.
    pub gates: Vec<Gate>,
    /// How many slots its code uses.
    pub slots: usize,
    /// An `Accept` after the code, which stands in for a blank precondition.
    pub accept: Address,
    has_any_rules: bool,
    fingerprints: OnceLock<Vec<u64>>,
    by_name: FxHashMap<Name, u16>,
}

impl Program {
    /// Loads what `loiter build` wrote. A program that loads cannot make a world panic or hang.
    pub fn load(bytecode: &[u8]) -> Result<Self, LoadError> {
        Self::load_all(&[bytecode])
    }

    /// Loads several builds as one, such as a game's and an expansion's. A script may be in more
    /// than one of them, if it is the same.
    pub fn load_all(builds: &[&[u8]]) -> Result<Self, LoadError> {
        let mut linked = Linked::default();
        for bytes in builds {
            for script in bytecode::PROGRAM.read(bytes)?.scripts {
                linked.add(script)?;
            }
        }
        Ok(Self(Arc::new(linked)))
    }

    /// The names of its scripts.
    pub fn scripts(&self) -> impl ExactSizeIterator<Item = Name> {
        self.0.scripts.iter().map(|script| script.name)
    }

    /// The words of a text or a line that one of its scripts holds.
    pub fn text(&self, text: TextId) -> Option<&str> {
        self.0.texts.get(&text).map(|(words, _)| words.as_str())
    }

    /// The `ID` of a line, such as to find its recording by. `None` for a text that is no line.
    pub fn line_id(&self, text: TextId) -> Option<&str> {
        self.0.texts.get(&text)?.1.as_deref()
    }

    /// Each tag that a role asks about, and whether an actor must have it or lack it.
    pub fn role_tags(&self, script: Name, role: Name) -> Option<&[(Name, bool)]> {
        let roles = &self.script(self.find_script(script)?).roles;
        roles.iter().find(|other| other.name == role).map(|role| &role.tags[..])
    }

    /// Its scripts as they were in the file. Not part of the public API.
    #[doc(hidden)]
    pub fn images(&self) -> impl Iterator<Item = &bytecode::Script> {
        self.0.scripts.iter().map(|script| &script.image)
    }

    /// Files from which [`Program::load_all`] makes the same program.
    pub(crate) fn to_builds(&self) -> Vec<Vec<u8>> {
        self.images()
            .map(|script| {
                bytecode::PROGRAM.write(&bytecode::Image { scripts: vec![script.clone()] })
            })
            .collect()
    }

    #[inline]
    pub(crate) fn script(&self, index: u32) -> &Script {
        &self.0.scripts[index as usize]
    }

    pub(crate) fn goal(&self, name: Name) -> Option<Goal> {
        self.0.goals.get(&name).copied()
    }

    pub(crate) fn nature(&self) -> Nature {
        self.0.nature
    }

    pub(crate) fn find_script(&self, name: Name) -> Option<u32> {
        self.0.by_name.get(&name).copied()
    }

    pub(crate) fn relations_named(&self, name: Name) -> &[Relation] {
        self.0.relations.get(&name).map_or(&[], Vec::as_slice)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Program")?;
        f.debug_list().entries(self.scripts()).finish()
    }
}

impl Linked {
    fn add(&mut self, image: bytecode::Script) -> Result<(), LoadError> {
        let name = image.name;
        let invalid = |why: &str| LoadError::Invalid(format!("in script {name}: {why}"));
        bytecode::validate(&image).map_err(invalid)?;
        if let Some(&earlier) = self.by_name.get(&name) {
            let same = self.scripts[earlier as usize].image == image;
            return if same { Ok(()) } else { Err(LoadError::Conflict(name)) };
        }
        let mut by_name = FxHashMap::default();
        for (index, relation) in (0..=u16::MAX).zip(&image.relations) {
            if by_name.insert(relation.name, index).is_some() {
                return Err(invalid("a fact is listed twice"));
            }
            let uses = self.relations.entry(relation.name).or_default();
            if uses.first().is_some_and(|first| !first.agrees_with(relation))
                || RESERVED.iter().any(|own| own.name == relation.name)
            {
                return Err(LoadError::Conflict(relation.name));
            }
            uses.push(*relation);
        }
        self.add_temper(&image)?;
        let words = image.constants.iter().map(|constant| self.word(constant));
        let words = words.collect::<Option<_>>().ok_or_else(|| invalid("two texts share an id"))?;
        self.by_name.insert(name, self.scripts.len() as u32);
        let mut script = Script {
            shortcuts: Vec::new(),
            fingerprints: OnceLock::new(),
            slots: (image.terms.iter().filter_map(|term| {
                if let bytecode::Term::Bind(slot) = *term { Some(slot) } else { None }
            }))
            .chain(image.code.iter().filter_map(|instruction| instruction.output()))
            .chain(
                image
                    .rules
                    .iter()
                    .filter_map(|rule| rule.prompt)
                    .flat_map(|prompt| [prompt.into, prompt.args.len as u8]),
            )
            .max()
            .map_or(1, |slot| usize::from(slot) + 1),
            accept: image.code.len() as Address,
            has_any_rules: (0..image.roles.len())
                .any(|role| !image.rules_for(role, None).is_empty()),
            gates: image.rules.iter().map(|rule| Gate::of(&image, rule)).collect(),
            words,
            operations: image
                .code
                .iter()
                .chain(&[Instruction::Accept])
                .map(|&instruction| Operation::new(&image, instruction))
                .collect(),
            scene_relations: image.relations.partition_point(|r| r.scope == Scope::Scene),
            frame_width: image.rules.iter().map(frame_width).max().unwrap_or(0),
            checks: Checks::of_rules(&image.rules),
            by_name,
            image,
        };
        script.shortcuts = Shortcut::for_each_operation(&script);
        self.scripts.push(script);
        Ok(())
    }

    /// Feelings travel from scene to scene, so a program has one liking and one rate of fading.
    fn add_temper(&mut self, script: &bytecode::Script) -> Result<(), LoadError> {
        for &(goal, is_maintained) in &script.temper.goals {
            let relation = script.relations[usize::from(goal)];
            self.goals.entry(relation.name).or_insert(Goal { relation, is_maintained });
        }
        if let Some(liking) =
            script.temper.liking.map(|liking| script.relations[usize::from(liking)])
            && self.nature.liking.get_or_insert(liking).name != liking.name
        {
            return Err(LoadError::Conflict(liking.name));
        }
        let disagrees = script
            .temper
            .fading
            .is_some_and(|factor| *self.nature.fading.get_or_insert(factor) != factor);
        if disagrees { Err(LoadError::Conflict(Name::ascii("fading"))) } else { Ok(()) }
    }

    fn word(&mut self, constant: &Constant) -> Option<Word> {
        let entry = match constant {
            Constant::Text(text) => Some((TextId::new(text), (text.clone(), None))),
            Constant::Line { id, text } => {
                Some((TextId::of_line(id), (text.clone(), Some(id.clone()))))
            }
            Constant::Number(_) | Constant::Symbol(_) => None,
        };
        let is_unique = entry.is_none_or(|(id, entry)| {
            *self.texts.entry(id).or_insert_with(|| entry.clone()) == entry
        });
        Word::from_value(constant.value()).filter(|_| is_unique)
    }
}

impl Script {
    /// By rule. Only saving and restoring need them.
    pub fn fingerprints(&self) -> &[u64] {
        self.fingerprints
            .get_or_init(|| self.rules.iter().map(|rule| self.rule_fingerprint(rule)).collect())
    }

    pub fn find_relation(&self, name: Name) -> Option<u16> {
        self.by_name.get(&name).copied()
    }

    #[inline]
    pub fn relation(&self, index: u16) -> &Relation {
        &self.image.relations[usize::from(index)]
    }

    /// A role's rules that name a state, and those of state `any`.
    #[inline(always)]
    pub fn rules_in(&self, role: u8, state: u16) -> (&[u16], &[u16]) {
        let of_any = if self.has_any_rules { self.rules_for(role.into(), None) } else { &[] };
        (self.rules_for(role.into(), Some(state)), of_any)
    }

    /// A role's rules, state by state. One with several states comes several times.
    pub fn rules_of(&self, role: u8) -> impl Iterator<Item = u16> {
        let states = (0..self.states.len()).map(|state| Some(state as u16)).chain([None]);
        states.flat_map(move |state| self.rules_for(role.into(), state)).copied()
    }

    pub fn goal(&self, name: Name) -> Option<Goal> {
        let mut goals = self.temper.goals.iter();
        let &(goal, is_maintained) = goals.find(|goal| self.relation(goal.0).name == name)?;
        Some(Goal { relation: *self.relation(goal), is_maintained })
    }

    /// Its own declaration has the number with which its rules count.
    pub fn liking(&self, nature: Nature) -> Option<Relation> {
        self.temper.liking.map(|liking| *self.relation(liking)).or(nature.liking)
    }

    #[inline]
    pub fn is_of_the_scene(&self, relation: u16) -> bool {
        usize::from(relation) < self.scene_relations
    }

    #[inline]
    pub fn site(&self, cell: u32) -> Site {
        Site { script: self.name, cell }
    }
}

impl Deref for Script {
    type Target = bytecode::Script;

    fn deref(&self) -> &bytecode::Script {
        &self.image
    }
}
