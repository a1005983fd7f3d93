//! Checks the events that do to actors what a game does: hide them, retag them, change their routines.

use std::ops::Range;

use loiter_compiler::tooling::folded;

use super::Reader;
use crate::file::{self, Text, Wanted};
use crate::stage::Change;

impl Reader<'_> {
    /// The name of an entry with a `count` stands for all of its actors.
    pub fn actors_named(&mut self, names: &[Text], location: Option<usize>) -> Vec<Range<usize>> {
        let groups = names.iter().filter_map(|name| {
            let key = folded(name.get_ref());
            let group =
                self.groups.get(&key).filter(|_| !self.entities.contains_key(&key)).cloned();
            group.or_else(|| self.actor_named(name, location).map(|actor| actor..actor + 1))
        });
        groups.collect()
    }

    pub fn change(&mut self, key: &str, event: &file::Event) -> Option<Change> {
        Some(match key {
            "unseen" => Change::Unseen,
            "seen" => Change::Seen,
            "retag" => Change::Tags(self.names(event.tags.as_ref()?, "an actor", "tags")),
            "assign" => {
                let to = event.to.as_ref()?;
                let name = self.or_want(to.value.as_str(), to, Wanted::Text(r#""terrace""#))?;
                let name = Text::new(to.span.clone(), name.to_owned());
                Change::Assign(Some(self.location_named(&name)?))
            }
            "unassign" => Change::Assign(None),
            "give" => Change::Routine(Some(self.routine_named(event.routine.as_ref()?))),
            "end_routine" => Change::Routine(None),
            "suspend" => Change::Suspend,
            "resume" => Change::Resume,
            _ => unreachable!("the file has no other key that changes an actor"),
        })
    }
}
