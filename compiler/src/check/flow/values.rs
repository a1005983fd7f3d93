//! What a variable or an argument might be, in some run.

use loiter_runtime::bytecode::Comparison;

use super::super::RoleSet;
use crate::ir::Constant;

/// With more constants than this, only their kinds are kept.
const MOST_CONSTANTS: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::check) struct Values {
    /// None of a kind that it has all of.
    constants: Vec<Constant>,
    any_number: bool,
    /// Any symbol or text.
    any_word: bool,
    any_prop: bool,
    any_place: bool,
    /// The roles of the actors among them. One from outside the scene counts as having every role.
    pub actors: RoleSet,
}

impl Values {
    pub fn anything() -> Self {
        Self {
            any_number: true,
            any_word: true,
            any_prop: true,
            any_place: true,
            ..Self::actors(RoleSet::MAX)
        }
    }

    pub fn just(constant: Constant) -> Self {
        Self { constants: vec![constant], ..Self::default() }
    }

    pub fn numbers() -> Self {
        Self { any_number: true, ..Self::default() }
    }

    pub fn words() -> Self {
        Self { any_word: true, ..Self::default() }
    }

    pub fn props() -> Self {
        Self { any_prop: true, ..Self::default() }
    }

    pub fn places() -> Self {
        Self { any_place: true, ..Self::default() }
    }

    pub fn actors(roles: RoleSet) -> Self {
        Self { actors: roles, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// All of them, if they are only constants.
    pub fn listed(&self) -> Option<&[Constant]> {
        (!(self.any_number || self.any_word || self.has_entities())).then_some(&self.constants)
    }

    pub fn has(&self, constant: &Constant) -> bool {
        self.has_all_like(constant) || self.constants.contains(constant)
    }

    pub fn has_numbers(&self) -> bool {
        self.any_number || self.constants.iter().any(|constant| constant.number().is_some())
    }

    pub fn has_entities(&self) -> bool {
        self.any_prop || self.any_place || self.actors != 0
    }

    pub fn has_places(&self) -> bool {
        self.any_place
    }

    /// Such as "an actor or a prop".
    pub fn describe(&self) -> String {
        let has_words = self.any_word || self.constants.iter().any(|c| c.number().is_none());
        let kinds = [
            (has_words, "a word"),
            (self.actors != 0, "an actor"),
            (self.any_prop, "a prop"),
            (self.any_place, "a place"),
        ];
        kinds.iter().filter(|kind| kind.0).map(|kind| kind.1).collect::<Vec<_>>().join(" or ")
    }

    /// Takes in the others, and says whether any were new.
    pub fn join(&mut self, other: &Self) -> bool {
        let kinds = |values: &Self| {
            (values.any_number, values.any_word, values.any_prop, values.any_place, values.actors)
        };
        let (before, count) = (kinds(self), self.constants.len());
        self.any_number |= other.any_number;
        self.any_word |= other.any_word;
        self.any_prop |= other.any_prop;
        self.any_place |= other.any_place;
        self.actors |= other.actors;
        for constant in &other.constants {
            if !self.has(constant) {
                self.constants.push(constant.clone());
            }
        }
        if self.constants.len() > MOST_CONSTANTS {
            self.any_number = self.has_numbers();
            self.any_word |= self.constants.iter().any(|constant| constant.number().is_none());
        }
        if kinds(self) == before {
            return self.constants.len() > count;
        }
        self.constants = self.constants.iter().filter(|c| !self.has_all_like(c)).cloned().collect();
        true
    }

    /// Those that both have.
    pub fn meet(&self, other: &Self) -> Self {
        let own = self.constants.iter().filter(|constant| other.has(constant));
        let others = other.constants.iter().filter(|constant| self.has_all_like(constant));
        Self {
            constants: own.chain(others).cloned().collect(),
            any_number: self.any_number && other.any_number,
            any_word: self.any_word && other.any_word,
            any_prop: self.any_prop && other.any_prop,
            any_place: self.any_place && other.any_place,
            actors: self.actors & other.actors,
        }
    }

    /// Those that compare so with one of the others.
    pub fn comparing(&self, how: Comparison, other: &Self) -> Self {
        match (how, other.listed()) {
            (Comparison::Equal, _) => self.meet(other),
            (_, None) => self.clone(),
            (_, Some(others)) => {
                // What is no number is for another check to find.
                let passes = |own: &&Constant| {
                    others.iter().any(|other| own.compare(how, other).unwrap_or(true))
                };
                Self { constants: self.constants.iter().filter(passes).cloned().collect(), ..*self }
            }
        }
    }

    fn has_all_like(&self, constant: &Constant) -> bool {
        if constant.number().is_some() { self.any_number } else { self.any_word }
    }
}
