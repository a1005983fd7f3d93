//! The lines of the events that have been lent.

use std::collections::HashMap;
use std::ops::Range;

use loiter_runtime::Line;

use crate::ids::{Handle, LoiterActor, LoiterName, LoiterText, LoiterTicket};
use crate::pointers::lent;
use crate::value::LoiterValue;

/// Something that a line's text can name.
#[repr(C)]
pub struct LoiterVariable {
    pub name: LoiterName,
    pub reserved: u32,
    pub value: LoiterValue,
}

/// A line that is being said.
#[repr(C)]
pub struct LoiterLine {
    /// Its words, before anything is filled in.
    pub text: LoiterText,
    pub speaker: LoiterActor,
    /// `Me` for the speaker, and then each variable of its group.
    pub variables: *const LoiterVariable,
    pub variable_count: usize,
}

/// The lines of the events that one function has lent.
#[derive(Default)]
pub(crate) struct Lines {
    by_ticket: HashMap<LoiterTicket, (LoiterText, LoiterActor, Range<usize>)>,
    variables: Vec<LoiterVariable>,
}

impl Lines {
    pub fn clear(&mut self) {
        self.by_ticket.clear();
        self.variables.clear();
    }

    pub fn add(&mut self, ticket: LoiterTicket, line: Line) {
        let first = self.variables.len();
        self.variables.extend(line.values().map(|(name, value)| LoiterVariable {
            name: name.to_bits(),
            reserved: 0,
            value: value.into(),
        }));
        let variables = first..self.variables.len();
        self.by_ticket.insert(ticket, (line.text.to_bits(), line.speaker.to_c(), variables));
    }

    pub fn of(&self, ticket: LoiterTicket) -> Option<LoiterLine> {
        let (text, speaker, variables) = self.by_ticket.get(&ticket)?.clone();
        let variables = &self.variables[variables];
        Some(LoiterLine {
            text,
            speaker,
            variables: lent(variables),
            variable_count: variables.len(),
        })
    }
}
