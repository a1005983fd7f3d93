//! All that stays the same while one location is explored.

use loiter_project::code::constant_values;
use loiter_project::stage::{Argument, Entity};
use loiter_runtime::bytecode::Script;
use loiter_runtime::explore::{Set, Word};
use loiter_runtime::{Error, Name, Value, World};
use loiter_stage::View;
use rustc_hash::FxHashMap;

use crate::cast::Cut;
use crate::dataflow::Hazards;
use crate::geometry::casting_order;
use crate::looseness::Looseness;
use crate::reasoning::Proved;
use crate::usage::{ScriptUsage, Table, Usage};

pub(crate) struct Model<'a> {
    /// Before its first tick, with the spare actors in it too.
    pub view: View<'a>,
    pub set: Set,
    pub cut: &'a Cut<'a>,
    /// In the order in which the location offers them.
    pub scripts: Vec<&'a Script>,
    pub usage: Usage,
    pub most_faults: u8,
    /// Whether states are blurred, and do not count their faults.
    pub is_coarse: bool,
    /// What it leaves open of the cast. A model in which runs are sought leaves nothing open, so that they are real.
    pub looseness: Looseness,
    /// The roles, by offer, whose actors are known to always have something to do.
    pub going_on: Vec<u64>,
    pub actor_words: Vec<Word>,
    pub prop_words: Vec<Word>,
    /// The values that have a short code.
    pub vocabulary: Vec<Word>,
    pub codes: FxHashMap<Word, u32>,
    /// Those that can stand in for each other, in classes of two or more.
    pub alike_actors: Vec<Vec<usize>>,
    pub alike_props: Vec<Vec<usize>>,
}

impl<'a> Model<'a> {
    pub fn new(
        cut: &'a Cut<'a>,
        looseness: Looseness,
        proved: &FxHashMap<Name, Proved>,
        most_faults: u8,
    ) -> Result<Self, Error> {
        let stage = &cut.production.stage;
        let mut view = View::new(&cut.production)?;
        (0..stage.actors.len()).try_for_each(|actor| view.spawn(actor))?;
        stage
            .facts
            .iter()
            .chain(stage.actors.iter().flat_map(|actor| &actor.facts))
            .try_for_each(|fact| view.raise(fact).map(drop))?;
        view.world.set_tracing(true);
        let set = view.world.set(view.locations[0]);

        let mut unlisted: FxHashMap<Name, &Script> =
            cut.scripts.iter().map(|&script| (script.name, script)).collect();
        let scripts: Vec<&Script> =
            stage.locations[0].scripts.iter().filter_map(|name| unlisted.remove(name)).collect();
        let returning =
            stage.actors.iter().enumerate().filter(|it| looseness.returning >> it.0 & 1 == 1);
        let renewed = returning.flat_map(|it| &it.1.profile.facts);
        let statements: Vec<_> = stage
            .facts
            .iter()
            .chain(cut.inputs.iter().map(|input| &input.statement))
            .chain(renewed)
            .collect();
        let usage = Usage::of(
            &scripts,
            set.lasting(),
            &statements,
            cut,
            Hazards { proved, is_adrift: looseness.is_adrift, has_company: cut.size > 1 },
        );
        let actor_words: Vec<Word> =
            (0..stage.actors.len()).map(|actor| Word::actor(set.actor(actor))).collect();
        let prop_words: Vec<Word> =
            (0..stage.props.len()).map(|prop| Word::prop(set.prop(prop))).collect();
        let plain = statements
            .iter()
            .flat_map(|statement| &statement.args)
            .filter_map(|arg| if let Argument::Plain(value) = arg { Some(*value) } else { None });
        let constants = scripts
            .iter()
            .flat_map(|script| constant_values(script))
            .chain(plain)
            .chain((0..16).map(|n| Value::Number(n.into())));
        let specials = [Word::NOTHING, Word::symbol(Name::default())];
        let vocabulary: Vec<Word> = actor_words
            .iter()
            .chain(&prop_words)
            .copied()
            .chain(specials)
            .chain(constants.filter_map(Word::from_value))
            .collect();
        let named: Vec<Entity> =
            statements.iter().flat_map(|statement| statement.entities()).collect();
        Ok(Self {
            codes: vocabulary.iter().copied().zip(0..vocabulary.len() as u32).rev().collect(),
            alike_actors: alike_actors(cut, looseness, &usage, &named),
            alike_props: alike_props(cut, looseness, &usage, &named),
            going_on: scripts.iter().map(|it| proved[&it.name].going_on).collect(),
            looseness,
            view,
            set,
            cut,
            scripts,
            usage,
            most_faults,
            is_coarse: false,
            actor_words,
            prop_words,
            vocabulary,
        })
    }

    /// A lone actor that nothing makes wait or fail has no fewer states when they are blurred.
    pub fn is_worth_blurring(&self) -> bool {
        let has_timers = |script: &ScriptUsage| {
            !script.waiting.is_empty() || script.cooling.iter().any(|rules| !rules.is_empty())
        };
        self.most_faults > 0 || self.cut.size > 1 || self.usage.scripts.iter().any(has_timers)
    }

    /// If so, it makes no difference whether the actor has arrived, or may rejoin yet.
    pub fn may_be_absent(&self, actor: usize) -> bool {
        self.looseness.absent >> actor & 1 == 1
    }

    pub fn world(&self) -> &World {
        &self.view.world
    }

    /// One for each of a snapshot's.
    pub fn tables(&self, offer: Option<usize>) -> impl Iterator<Item = &Table> {
        self.usage
            .lasting
            .iter()
            .chain(offer.map_or(&[][..], |offer| &self.usage.scripts[offer].tables))
    }
}

/// Casting goes by distance, so those that are alike must also be neighbours in that order.
fn alike_actors(
    cut: &Cut,
    looseness: Looseness,
    usage: &Usage,
    named: &[Entity],
) -> Vec<Vec<usize>> {
    let stage = &cut.production.stage;
    // One who is remembered after it has left has a place of its own in that order.
    let are_told_apart = usage.remembers_actors || (usage.keeps_actors && !cut.looseness.shuffles);
    let order = casting_order(stage, if are_told_apart { 0 } else { cut.size });
    let likeness = |index: usize| {
        let actor = &stage.actors[index];
        let singled_out = named.contains(&Entity::Actor(index)).then_some(index);
        let place = (!looseness.is_adrift).then(|| {
            (cut.geometry.of_actor(stage, actor), cut.geometry.sees_positions.then_some(actor.at))
        });
        (&actor.tags, actor.assigned, place, singled_out, looseness.of_actor(index))
    };
    order
        .chunk_by(|&a, &b| likeness(a) == likeness(b))
        .filter(|class| class.len() > 1)
        .map(<[usize]>::to_vec)
        .collect()
}

fn alike_props(
    cut: &Cut,
    looseness: Looseness,
    usage: &Usage,
    named: &[Entity],
) -> Vec<Vec<usize>> {
    let stage = &cut.production.stage;
    let is_free = |&prop: &usize| {
        !usage.ordered_kinds.contains(&stage.props[prop].kind)
            && !named.contains(&Entity::Prop(prop))
    };
    let is_measured = cut.geometry.notices_anything() && !looseness.is_adrift;
    let mut order: Vec<usize> = (0..stage.props.len()).filter(is_free).collect();
    order.sort_by_key(|&prop| stage.props[prop].kind);
    let likeness = |prop: usize| {
        let prop = &stage.props[prop];
        (prop.kind, is_measured.then_some((prop.at, prop.facing)))
    };
    order
        .chunk_by(|&a, &b| likeness(a) == likeness(b))
        .filter(|class| class.len() > 1)
        .map(<[usize]>::to_vec)
        .collect()
}
