//! An action, as the game plays it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::prelude::*;
use loiter_runtime::{ActorId, Event, Ticket, World};

use crate::town::{Shared, Thing, Town};

/// Something that an actor should do. Play it, and then call `finish` or `fail`.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct LoiterAction {
    /// As the scripts spell it, such as `sit`.
    #[var(no_set)]
    name: StringName,
    /// Each is a float, a StringName, a Loiter node, for a point a Vector2 or a Vector3, or for a text a dictionary with `text` and `id`.
    #[var(no_set)]
    args: VarArray,
    /// The arguments of each of its modifiers, by name.
    #[var(no_set)]
    modifiers: VarDictionary,
    /// The words that it says, filled in and translated. It is empty if there are none.
    #[var(no_set)]
    line: GString,
    /// That line's ID, such as to find its audio by.
    #[var(no_set)]
    line_id: GString,
    /// The seconds that it has been under way, as when the actor comes into sight.
    #[var(no_set)]
    elapsed: f64,
    /// Where its rule is written, such as `cafe.xlsx C9`.
    #[var(no_set)]
    site: GString,
    ticket: Ticket,
    pub(crate) actor: ActorId,
    /// It is let go of when the action stops, since a restored world gives the same tickets out again.
    pub(crate) town: Weak<RefCell<Town>>,
}

#[godot_api]
impl LoiterAction {
    /// Reports that it is done. Once it has stopped, this does nothing and gives false.
    #[func]
    fn finish(&self) -> bool {
        self.report(World::finish)
    }

    /// Reports that it cannot be done, as when there is no path.
    #[func]
    fn fail(&self) -> bool {
        self.report(World::fail)
    }

    /// False once its actor has given `action_stopped` for it.
    #[func]
    fn is_running(&self) -> bool {
        self.town.strong_count() > 0
    }
}

impl LoiterAction {
    /// `None` unless the event is a start.
    pub fn of(event: Event, shared: &Shared) -> Option<Gd<Self>> {
        let Event::Started { ticket, actor, action, args, modifiers, site, elapsed, .. } = event
        else {
            return None;
        };
        let (mut town, line) = (shared.borrow_mut(), event.line());
        let mut by_name = VarDictionary::new();
        modifiers
            .iter()
            .for_each(|it| by_name.set(&town.spelling(it.name), &town.variant(it.args)));
        let action = Gd::from_object(Self {
            name: town.spelling(action),
            args: args.iter().map(|&arg| town.variant(arg)).collect(),
            modifiers: by_name,
            line: GString::from(&line.map(|it| town.filled(it)).unwrap_or_default()),
            line_id: line
                .and_then(|it| town.world.program().line_id(it.text))
                .unwrap_or_default()
                .into(),
            elapsed,
            site: GString::from(&town.words.place(site)),
            ticket,
            actor,
            town: Rc::downgrade(shared),
        });
        town.actions.insert(ticket, action.clone().upcast());
        Some(action)
    }

    fn report(&self, outcome: fn(&mut World, Ticket) -> bool) -> bool {
        let Some(town) = self.town.upgrade() else { return false };
        let mut town = town.borrow_mut();
        // Its next rule is chosen at once, and must see where it has walked to.
        town.follow(Thing::Actor(self.actor));
        outcome(&mut town.world, self.ticket)
    }
}
