//! The node that owns a world, and plays it.

mod calls;
mod facts;
mod loading;
mod saves;
mod senses;

use std::cell::{Cell, OnceCell};
use std::num::NonZeroU32;

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use loiter_runtime::Events;

use crate::joining::join;
use crate::nodes::{PARTICIPANTS, WORLDS, world_of};
use crate::scripts::LoiterScripts;
use crate::signals::publish;
use crate::town::{Outcome, Shared, logged, place_bodies};

/// About so many scenes and actions are attended to in each tick of a skip.
const SKIP_WORK: usize = 2_000;

/// Plays scripts for the LoiterLocation, LoiterProp and LoiterActor nodes around it. It ticks with the
/// physics, and stands still while the tree is paused. A call that is refused logs an error.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct LoiterWorld {
    /// The builds that it plays. Changing them in play is a hot reload.
    #[export]
    #[var(set)]
    scripts: Array<Option<Gd<LoiterScripts>>>,
    /// The seed of all random draws. It is read when the world begins.
    #[export]
    #[init(val = 1)]
    seed: i64,
    /// In 2D, how many pixels make a metre. It is read when the world begins.
    #[export(range = (0.001, 1000.0, or_greater))]
    #[init(val = 32.0)]
    pixels_per_metre: f32,
    /// Turn this off to call `tick` yourself.
    #[export]
    #[init(val = true)]
    ticks_by_itself: bool,
    /// Limits a tick to so many scenes and routines in which something happens. 0 is no limit.
    #[export]
    budget: u32,
    /// Whether `never` rows are tested, and actions that are never finished are reported.
    #[export]
    checking: bool,
    /// Whether `happened` also tells of rules that fire and states that are entered.
    #[export]
    tracing: bool,
    /// It is made when it is first needed, and not until the scripts are sound.
    town: OnceCell<Shared>,
    /// `None` while its signals are being given.
    #[init(val = Cell::new(Some(Events::new())))]
    events: Cell<Option<Events>>,
    /// The budget, checking and tracing that the runtime has.
    settings: Cell<Option<(u32, bool, bool)>>,
    #[cfg(feature = "editor")]
    watch: loading::Watch,
    base: Base<Node>,
}

#[godot_api]
impl LoiterWorld {
    /// Every event, as a dictionary with its `kind`. Most games need only their actors' signals.
    #[signal]
    fn happened(event: VarDictionary);

    /// The scripts have been reloaded, with these consequences.
    #[signal]
    fn reloaded(adjustments: VarArray);

    /// A `skip` is over.
    #[signal]
    fn skipped();

    #[func]
    fn set_scripts(&mut self, scripts: Array<Option<Gd<LoiterScripts>>>) {
        self.scripts = scripts;
        if Engine::singleton().is_editor_hint() {
            self.base_mut().update_configuration_warnings();
        } else if self.base().is_node_ready() || self.town.get().is_some() {
            self.play_scripts();
        }
    }

    /// Advances the world by so many seconds, and gives the signals for what has happened.
    #[func(gd_self)]
    fn tick(this: Gd<Self>, seconds: f64) {
        logged(Self::advance(this, seconds));
    }

    /// For the add-on's own nodes.
    #[func]
    fn _admit(&self, node: Gd<Node>) {
        // If the scripts are not sound, the world has said so once.
        if let Ok(town) = self.town() {
            logged(join(&town, &node).map(drop));
        }
    }
}

#[godot_api]
impl INode for LoiterWorld {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            _ if Engine::singleton().is_editor_hint() => {}
            NodeNotification::ENTER_TREE => self.base_mut().add_to_group(WORLDS),
            NodeNotification::READY => {
                // These go on even if a script that extends the node has no `_physics_process`.
                self.base_mut().set_physics_process_internal(true);
                if self.town.get().is_some() || !self.scripts.is_empty() {
                    logged(self.town().map(drop));
                }
                self.admit_waiting();
            }
            NodeNotification::INTERNAL_PHYSICS_PROCESS => {
                #[cfg(feature = "editor")]
                self.follow_edits();
                let ticks = self.ticks_by_itself && self.town.get().is_some();
                if ticks {
                    let (this, seconds) =
                        (self.to_gd(), self.base().get_physics_process_delta_time());
                    let _scripts_may_call = self.base_mut();
                    Self::tick(this, seconds);
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.program().err().iter().map(GString::from).collect()
    }
}

impl LoiterWorld {
    /// Takes in the nodes that were ready before it could.
    fn admit_waiting(&self) {
        let (Some(tree), Some(town)) = (self.base().get_tree_or_null(), self.town.get()) else {
            return;
        };
        let this = self.to_gd().upcast::<Node>();
        for node in tree.get_nodes_in_group(PARTICIPANTS).iter_shared() {
            if node.is_node_ready() && world_of(&node).as_ref() == Some(&this) {
                logged(join(town, &node).map(drop));
            }
        }
    }

    fn advance(this: Gd<Self>, seconds: f64) -> Outcome {
        let elapsed = loiter_dynamic::seconds(seconds).ok_or("a tick lasts 0 seconds or more")?;
        let town = this.bind().town()?;
        let mut events =
            this.bind().events.take().ok_or("a signal's handler cannot tick the world")?;
        let has_skipped = {
            let (it, mut town) = (this.bind(), town.borrow_mut());
            town.follow_all();
            it.pass_settings_on(&mut town.world);
            let has_skipped = match town.world.skip_left() {
                Some(_) => town.world.continue_skip(SKIP_WORK),
                None => {
                    town.world.tick(elapsed);
                    false
                }
            };
            town.world.take_events(&mut events);
            has_skipped
        };
        place_bodies(&town);
        let mut node = this.clone().upcast();
        publish(&town, &mut node, &events);
        if node.is_instance_valid() {
            this.bind().events.set(Some(events));
            if has_skipped {
                node.emit_signal("skipped", &[]);
            }
        }
        Ok(())
    }

    /// Only a change is passed on, since a recording holds every call.
    fn pass_settings_on(&self, world: &mut loiter_runtime::World) {
        let settings = (self.budget, self.checking, self.tracing);
        if self.settings.replace(Some(settings)) != Some(settings) {
            world.set_budget(NonZeroU32::new(self.budget));
            world.set_checking(self.checking);
            world.set_tracing(self.tracing);
        }
    }
}
