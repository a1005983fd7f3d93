//! A program: scripts that are known to be valid and to agree with each other.

use std::fmt;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::script::Script;
use crate::basics::error::LoadError;
use crate::basics::name::{Name, TextId};
use crate::basics::value::{Value, Word};
use crate::format::files::PROGRAM;
use crate::format::v2::save::RenamesSeen;
use crate::format::v2::validate::validate;
use crate::format::{self, Constant, Edit, Length, Rate, Relation, Rename};
use crate::state::appraisal::Goal;
use crate::state::feelings::is_reserved;
use crate::state::shared::{FeelingRules, Need};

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
    /// For each text, the first script that has it and names its language.
    languages: FxHashMap<TextId, u32>,
    /// Each line whose `ID` could be a symbol.
    named_lines: FxHashMap<Name, TextId>,
    /// As the first script to declare each has it.
    goals: FxHashMap<Name, Goal>,
    feeling_rules: FeelingRules,
    needs: Vec<Need>,
    /// As the first script to declare each has it.
    lasts: FxHashMap<Name, Length>,
    measured: FxHashMap<Name, Length>,
    rates: FxHashMap<(Rate, Name), f64>,
    has_lives: bool,
    has_senses: bool,
    has_renames: bool,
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
            for script in PROGRAM.read(bytes)?.scripts {
                linked.add(script)?;
            }
        }
        linked.check_needs()?;
        linked.connect_signals();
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

    /// The line whose `ID` is this symbol, in any letter case.
    pub fn line_named(&self, symbol: Name) -> Option<TextId> {
        self.0.named_lines.get(&symbol).copied()
    }

    /// The language of a text, such as `cs`, if its script declares one.
    pub fn language_of(&self, text: TextId) -> Option<&str> {
        self.script(*self.0.languages.get(&text)?).language.as_deref()
    }

    /// Each tag that a role asks about, and whether an actor must have it or lack it.
    pub fn role_tags(&self, script: Name, role: Name) -> Option<&[(Name, bool)]> {
        let roles = &self.script(self.find_script(script)?).roles;
        roles.iter().find(|other| other.name == role).map(|role| &role.tags[..])
    }

    /// Whether it has this script, and that is a routine.
    pub fn is_routine(&self, script: Name) -> bool {
        self.find_script(script).is_some_and(|index| self.script(index).lives.is_routine)
    }

    /// Whether it has this script, and that is a director. One is given to an actor as any routine is.
    pub fn is_director(&self, script: Name) -> bool {
        self.find_script(script).is_some_and(|index| self.script(index).lives.is_director)
    }

    /// Whether any script senses, signals or gives orders. Not part of the public API.
    #[doc(hidden)]
    pub fn has_senses(&self) -> bool {
        self.0.has_senses
    }

    /// What `fails` or `pace` says of an action in a script, or else in any. Not part of the public API.
    #[doc(hidden)]
    pub fn rate_of(&self, rate: Rate, script: Name, action: Name) -> Option<f64> {
        let anyones = self.0.rates.get(&(rate, action))?;
        let own = self.find_script(script).map_or(&[][..], |index| &self.script(index).lives.rates);
        Some(own.iter().find(|it| (it.0, it.1) == (rate, action)).map_or(*anyones, |it| it.2))
    }

    /// What is `measured` of an action, or what `lasts` says in a script or else in any. Not part of the public API.
    #[doc(hidden)]
    pub fn length_of(&self, script: Name, action: Name) -> Option<Length> {
        if let Some(&measured) = self.0.measured.get(&action) {
            return Some(measured);
        }
        let anyones = self.0.lasts.get(&action)?;
        let own = self.find_script(script).map_or(&[][..], |index| &self.script(index).lives.lasts);
        Some(own.iter().find(|it| it.0 == action).map_or(*anyones, |it| it.1))
    }

    /// Its scripts as they were in the file. Not part of the public API.
    #[doc(hidden)]
    pub fn images(&self) -> impl Iterator<Item = &format::Script> {
        self.0.scripts.iter().map(|script| &**script)
    }

    /// Files from which [`Program::load_all`] makes the same program.
    pub(crate) fn to_builds(&self) -> Vec<Vec<u8>> {
        self.images()
            .map(|script| PROGRAM.write(&format::Image { scripts: vec![script.clone()] }))
            .collect()
    }

    #[inline]
    pub(crate) fn script(&self, index: u32) -> &Script {
        &self.0.scripts[index as usize]
    }

    #[inline]
    pub(crate) fn try_script(&self, index: u32) -> Option<&Script> {
        self.0.scripts.get(index as usize)
    }

    pub(crate) fn renames_seen(&self) -> RenamesSeen {
        let rows = |script: &Script| script.renames.iter().map(Rename::row).collect();
        let scripts = self.0.scripts.iter().take(if self.has_renames() { usize::MAX } else { 0 });
        scripts.map(|script| (script.name, rows(script))).collect()
    }

    pub(crate) fn has_rates(&self) -> bool {
        !self.0.rates.is_empty()
    }

    pub(crate) fn has_renames(&self) -> bool {
        self.0.has_renames
    }

    pub(crate) fn goal(&self, name: Name) -> Option<Goal> {
        self.0.goals.get(&name).copied()
    }

    pub(crate) fn feeling_rules(&self) -> FeelingRules {
        self.0.feeling_rules
    }

    pub(crate) fn routines_have(&self, name: Name) -> bool {
        self.0
            .scripts
            .iter()
            .any(|script| script.lives.is_routine && script.find_relation(name).is_some())
    }

    pub(crate) fn needs(&self) -> &[Need] {
        &self.0.needs
    }

    /// Whether its scenes can reach one another, or it says how long actions last.
    pub(crate) fn has_lives(&self) -> bool {
        self.0.has_lives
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
    fn add(&mut self, image: format::Script) -> Result<(), LoadError> {
        let name = image.name;
        let invalid = |why: &str| LoadError::Invalid(format!("in script {name}: {why}"));
        validate(&image).map_err(invalid)?;
        let twin = self.by_name.get(&name).map(|&earlier| earlier as usize);
        if let Some(earlier) = twin.map(|earlier| &mut self.scripts[earlier]) {
            if !earlier.is_built_like(&image) {
                return Err(LoadError::Conflict(name));
            }
            // Builds of different releases have different checksums for the same script.
            earlier.checksums.push(image.checksum);
            if earlier.knows_its_lines() {
                return Ok(());
            }
        } else {
            self.add_relations(&image)?;
            self.add_feelings(&image)?;
            self.add_lives(&image)?;
            self.has_renames |= !image.renames.is_empty();
        }
        let words = image.constants.iter().map(|constant| self.word(constant));
        let words = words.collect::<Option<_>>().ok_or_else(|| invalid("two texts share an id"))?;
        if let Some(earlier) = twin.map(|earlier| &mut self.scripts[earlier]) {
            let checksums = std::mem::take(&mut earlier.checksums);
            *earlier = Script::lower(image, words);
            earlier.checksums = checksums;
            return Ok(());
        }
        for constant in image.constants.iter().filter(|_| image.language.is_some()) {
            if let Value::Text(text) = constant.value() {
                self.languages.entry(text).or_insert(self.scripts.len() as u32);
            }
        }
        self.by_name.insert(name, self.scripts.len() as u32);
        self.scripts.push(Script::lower(image, words));
        Ok(())
    }

    fn add_relations(&mut self, script: &format::Script) -> Result<(), LoadError> {
        for relation in &script.relations {
            let uses = self.relations.entry(relation.name).or_default();
            if uses.first().is_some_and(|first| !first.agrees_with(relation))
                || is_reserved(relation.name)
            {
                return Err(LoadError::Conflict(relation.name));
            }
            uses.push(*relation);
        }
        Ok(())
    }

    /// Feelings travel from scene to scene, so a program has one liking and one rate of fading.
    fn add_feelings(&mut self, script: &format::Script) -> Result<(), LoadError> {
        for &(goal, is_maintained) in &script.emotions.goals {
            let relation = script.relations[usize::from(goal)];
            self.goals.entry(relation.name).or_insert(Goal { relation, is_maintained });
        }
        if let Some(liking) =
            script.emotions.liking.map(|liking| script.relations[usize::from(liking)])
            && self.feeling_rules.liking.get_or_insert(liking).name != liking.name
        {
            return Err(LoadError::Conflict(liking.name));
        }
        let disagrees = script
            .emotions
            .fading
            .is_some_and(|factor| *self.feeling_rules.fading.get_or_insert(factor) != factor);
        if disagrees { Err(LoadError::Conflict(Name::ascii("fading"))) } else { Ok(()) }
    }

    fn add_lives(&mut self, script: &format::Script) -> Result<(), LoadError> {
        let lives = &script.lives;
        for &(need, rate) in &lives.needs {
            let relation = script.relations[usize::from(need)];
            match self.needs.iter().find(|known| known.relation.name == relation.name) {
                Some(known) if known.rate != rate => {
                    return Err(LoadError::Conflict(relation.name));
                }
                Some(_) => {}
                None => self.needs.push(Need { relation, rate }),
            }
        }
        lives
            .lasts
            .iter()
            .for_each(|&(action, length)| _ = self.lasts.entry(action).or_insert(length));
        for &(action, length) in &lives.measured {
            self.measured.entry(action).or_insert(length);
        }
        for &(rate, action, share) in &lives.rates {
            self.rates.entry((rate, action)).or_insert(share);
        }
        self.has_senses |= script.cell_about_senses().is_some();
        self.has_lives |= lives.is_routine
            || !(lives.needs.is_empty() && lives.lasts.is_empty())
            || !(lives.measured.is_empty() && lives.rates.is_empty())
            || script.cell_about_lives().is_some();
        Ok(())
    }

    /// A signal may name anyone, so a script that listens for one must be able to remember who that was.
    fn connect_signals(&mut self) {
        let sent = self.scripts.iter().flat_map(|script| {
            let signals = script.changes.iter().filter(|it| matches!(it.edit, Edit::Signal(_)));
            signals.map(|signal| script.relation(signal.relation).name)
        });
        let sent: FxHashSet<Name> = sent.collect();
        for script in self.scripts.iter_mut().filter(|_| !sent.is_empty()) {
            let mut tables = script.relations.iter().zip(&script.is_read);
            script.notices_outsiders |=
                tables.any(|(it, &is_read)| is_read && sent.contains(&it.name));
        }
    }

    /// A script that took a need for a plain counter would read the number in its row, and not its value.
    fn check_needs(&self) -> Result<(), LoadError> {
        for Need { relation: Relation { name, .. }, .. } in &self.needs {
            let disagrees = |script: &Script| {
                let own = script.find_relation(*name);
                own.is_some_and(|own| script.lives.needs.iter().all(|need| need.0 != own))
            };
            if self.scripts.iter().any(disagrees) {
                return Err(LoadError::Conflict(*name));
            }
        }
        Ok(())
    }

    fn word(&mut self, constant: &Constant) -> Option<Word> {
        let entry = match constant {
            Constant::Text(text) => Some((TextId::new(text), (text.clone(), None))),
            Constant::Line { id, text } => {
                self.named_lines.entry(Name::new(id)).or_insert(TextId::of_line(id));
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
