//! `NEXT_ROLE`: holding room in a role while a rule runs, and taking it when that finishes.

use super::play::Play;
use crate::basics::event::{CancelReason, Event};
use crate::basics::few::Few;
use crate::basics::value::Word;
use crate::format::Rule;
use crate::machine::activity::role_changes;
use crate::state::life::Progress;
use crate::state::news::News;
use crate::state::reads::Reads;

impl Play<'_> {
    /// The rule has finished, and its values are in the machine. Its `NEXT_STATE` comes afterwards.
    #[inline(never)]
    pub(super) fn change_roles(&mut self, rule: &Rule) {
        let changes: Few<(Word, u8)> =
            role_changes(rule).map(|(who, role)| (self.machine.get(who), role)).collect();
        for (actor, role) in changes {
            if let Some(seat) =
                self.scene.seat_of(actor).filter(|&it| self.scene.members[it].role != role)
            {
                self.change_role(seat, role);
            }
        }
        self.recount_roles();
    }

    /// Has casting and visitors look again at which roles have room.
    pub(super) fn recount_roles(&mut self) {
        self.count_heads();
        self.scene.touch(Reads::MEMBERS);
        self.shared.news.extend(self.scene.owner().location().map(News::Door));
    }

    fn change_role(&mut self, seat: usize, number: u8) {
        // What it has set aside belongs to the role that it leaves.
        self.cancel_all(seat, CancelReason::Interrupted);
        let (role, location) = (&self.script.roles[usize::from(number)], self.scene.location);
        let actor = self.scene.members[seat].id();
        self.scene.members[seat].role = number;
        self.shared.change_visit(
            actor,
            |visit| visit.place == location && visit.progress == Progress::Inside,
            |visit| visit.role.1 = number,
        );
        self.shared.events.push(Event::RoleChanged { location, actor, role: role.name });
        if !self.scene.is_closing_for(seat) {
            self.enter(seat, role.start);
        }
    }
}
