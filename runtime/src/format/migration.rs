//! The one way from version 1 to today's version.
//!
//! Fields and variants are carried over by name, so today's types may be ordered in any way. What
//! version 1 lacks is given its blank value.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::container::checksum;
use super::v1::{self, bytecode as old};
use super::v2::language::LanguageImage;
use super::v2::validate::validate;
use super::v2::waiting::{Identity, Origin};
use super::v2::{instruction, recording, relation, rule, save, script, symbols};
use crate::basics::error::LoadError;
use crate::basics::handle::{ActorId, LocationId, PropId};
use crate::basics::name::Name;
use crate::basics::value::Word;

pub(super) trait Migrate<T> {
    fn migrate(self) -> T;
}

/// Version 1 worked out fingerprints and checksums on loading, and today's files carry them.
pub(super) fn migrate_bytecode(image: old::Image) -> Result<script::Image, LoadError> {
    let scripts = image.scripts.into_iter().map(|old| {
        let checksum = checksum(&old);
        let mut script: script::Script = old.migrate();
        script.start_fingerprints = vec![0; script.start.len()];
        validate(&script)
            .map_err(|why| LoadError::Invalid(format!("in script {}: {why}", script.name)))?;
        script.seal();
        Ok(script::Script { checksum, ..script })
    });
    Ok(script::Image { scripts: scripts.collect::<Result<_, LoadError>>()? })
}

macro_rules! unchanged {
    ($($type:ty),*) => {$(
        impl Migrate<$type> for $type {
            fn migrate(self) -> Self {
                self
            }
        }
    )*};
}

/// Renamed fields stand in brackets. After a `;` come the fields that are new, or `..` and a value to take those from.
macro_rules! structs {
    ($($old:path => $new:path {
        $($field:ident)* $([$($was:ident => $renamed:ident)*])? $(; $($rest:tt)*)?
    })*) => {$(
        impl Migrate<$new> for $old {
            fn migrate(self) -> $new {
                type New = $new;
                let Self { $($field,)* $($($was,)*)? } = self;
                New { $($field: $field.migrate(),)* $($($renamed: $was.migrate(),)*)? $($($rest)*)? }
            }
        }
    )*};
}

/// After a `;` comes the value of an item that is new.
macro_rules! enums {
    ($($old:path => $new:path {
        $($variant:ident $({ $($field:ident)* })? $(( $($item:ident)* $(; $blank:expr)? ))?),*
    })*) => {$(
        impl Migrate<$new> for $old {
            fn migrate(self) -> $new {
                type New = $new;
                match self {$(
                    Self::$variant $({ $($field),* })? $(( $($item),* ))? =>
                        New::$variant $({ $($field: $field.migrate()),* })? $(( $($item.migrate(),)* $($blank)? ))?,
                )*}
            }
        }
    )*};
}

unchanged!(bool, u8, u16, i16, u32, u64, i64, f32, f64, String, Range<u32>);

structs! {
    old::Script => script::Script {
        name constants relations roles states rules index listed start when never possible cooldown
        lines code terms changes cell_starts [temper => emotions]; ..Default::default()
    }
    old::Rule => rule::Rule {
        name cell precondition target weight score prompt interrupt fire cooldown action modifiers kept
        until only_while finish next_state fail_state terminate retry_seconds; ..Default::default()
    }
    old::Line => script::Line { text condition specificity cooldown_seconds; ..Default::default() }
    old::Temper => script::Emotions { goals liking fading }
    old::Role => script::Role { name cell min max tags start join rejoin_seconds }
    old::Relation => relation::Relation { name arity scope kind declared }
    old::Prompt => rule::Prompt { group lines args into }
    old::Call => rule::Call { name args }
    old::Seconds => rule::Seconds { value cell }
    old::Formula => rule::Formula { code result cell }
    old::Step => rule::Step { values removals additions }
    old::Change => rule::Change { relation args edit cell; place: None }
    old::Span => instruction::Span { start len }

    v1::symbols::SymbolImage => symbols::SymbolImage { names scripts }
    v1::symbols::ScriptSymbols => symbols::ScriptSymbols { name checksum sources cells rules parts }
    v1::symbols::PartSymbol => symbols::PartSymbol { code text inputs is_comparison }
    v1::symbols::CellSymbol => symbols::CellSymbol { source row column text rule; lead: String::new() }
    v1::symbols::RuleSymbol => symbols::RuleSymbol { name variables }

    v1::save::WorldImage => save::WorldImage {
        seed nanoseconds fading actor_births location_births retired_tickets layouts things facts
        scenes scripts heard events;
        said: Vec::new(), hours: save::Hours::default(), pace: save::Pace::default(),
        identities: Vec::new(), waiting: Vec::new(), renames: Vec::new(),
        up: None, walls: Vec::new()
    }
    v1::save::Things => save::Things { locations props actors }
    v1::save::Location => save::Location {
        id centre radius birth steps_taken tickets offers barred facts;
        offered: Vec::new(), held_since: None
    }
    v1::save::Prop => save::Prop { id location position facing }
    v1::save::Actor => save::Actor { id position facing birth casting tags facts; life: None }
    v1::save::Table => save::Table { relation words }
    v1::save::Script => save::Script { name start reported checksum; states: Vec::new() }
    v1::save::Member => save::Member {
        actor role state entered running pauses;
        stack: Vec::new(), failures: Vec::new(), is_paused: false, leaves_at: None
    }
    v1::save::Rule => save::Rule { name fingerprint states twins_above }
    v1::save::Undoing => save::Claim { relation args amount }
    v1::recording::Subject => recording::Subject { location actor name args }
}

enums! {
    old::Constant => script::Constant { Number(number), Symbol(name), Text(text), Line { id text } }
    old::Scope => relation::Scope { Scene, Prop, Location, Actor, World }
    old::Kind => relation::Kind { Fact, Event, Counter { unchanged } }
    old::Action => rule::Action { None, Wait(seconds), Play(call) }
    old::Terminate => rule::Terminate { No, Actor, Scene }
    old::Edit => rule::Edit {
        Remove, Add, Set(amount), Increase(amount), Decrease(amount), Appraise { details is_absolute }
    }
    old::Operand => instruction::Operand { Slot(slot), Constant(index) }
    old::Term => instruction::Term { Any, Bind(slot), Is(operand) }
    old::Trait => instruction::Trait { Role, State, Tag, Action }
    old::Comparison => instruction::Comparison {
        Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual
    }
    old::Arithmetic => instruction::Arithmetic {
        Add, Subtract, Multiply, Divide, Remainder, Min, Max, Power, Logistic
    }
    old::Instruction => instruction::Instruction {
        Accept, Jump { to }, Either { or }, Not { end }, Count { into end }, Tally { values },
        Each { relation args }, Has { relation args expected }, Oldest { relation args },
        AnyOf { relation item draw }, ClosestOf { relation item from }, AnyActor { actor but_me draw },
        Describe { by args }, Compare { how left right }, CompareClock { how left right slope },
        InFront { entity of }, Copy { into value }, Clear { slot }, Unify { slot value },
        Compute { how into left right }, Abs { into value }, Floor { into value },
        Rand { into low high draw }, Distance { into from to }, Counter { into relation args },
        Now { into }, Waited { into }, Feeling { into which args }, Fading { sides }
    }

    v1::save::Casting => save::Casting { Nearby, Assigned(location), Never }
    v1::save::Event => save::Event {
        SceneStarted(location script), SceneClosing(location why), SceneEnded(location script),
        Joined(location actor role why), Left(location actor why), Started(handles site calls; 0.0),
        Finished(ticket actor action why), Failed(ticket actor action why),
        Cancelled(ticket actor action why), Fault(location kind site; None), Fired(location actor site),
        Entered(location actor state)
    }
    v1::recording::Call => recording::Call {
        Begin(builds save), Tick(elapsed), Finish(ticket), Fail(ticket), MoveActor(actor change),
        FaceActor(actor direction), AddActor(position tags), RemoveActor(actor), SetTags(actor tags),
        SetCasting(actor casting), TakeOut(actor), AddLocation(position radius scripts),
        MoveLocation(location position radius), RemoveLocation(location), Stop(location),
        AddProp(location kind position), MoveProp(prop position), FaceProp(prop direction),
        RemoveProp(prop), Raise(fact), Consume(fact), SetCounter(counter value),
        AddToCounter(counter amount), SetTracing(is_on), SetChecking(is_on), Restore(save),
        RestorePart(save), Reload(builds), Appraise(actor goal numbers cause is_absolute),
        SetScripts(location scripts)
    }
}

impl Migrate<LanguageImage> for v1::Language {
    fn migrate(self) -> LanguageImage {
        LanguageImage { lines: self, texts: Vec::new(), code: None }
    }
}

impl Migrate<save::PartialImage> for v1::save::Part {
    fn migrate(self) -> save::PartialImage {
        let Self { seed, now, fading, things, outsiders, outposts } = self;
        let things: save::Things = things.migrate();
        let births: FxHashMap<_, _> = things.locations.iter().map(|it| (it.id, it.birth)).collect();
        let places = things.locations.iter().map(|it| (it.id, it.birth)).chain(outposts);
        let places = places.map(|(id, birth)| (Word::place(LocationId::from_bits(id)), birth));
        let props = things.props.iter().filter_map(|it| {
            Some((Word::prop(PropId::from_bits(it.id)), *births.get(&it.location)?))
        });
        let actors =
            things.actors.iter().map(|it| (Word::actor(ActorId::from_bits(it.id)), it.birth));
        let outsiders = outsiders.into_iter().map(|(bits, birth)| (Word(bits), birth));
        let identities =
            places.chain(props).chain(actors).chain(outsiders).map(|(handle, birth)| {
                (handle, Identity { origin: Origin { seed, birth, handle, mark: 0 }, key: None })
            });
        let (scenes, scripts, hours, waiting, renames) = Default::default();
        let identities = identities.collect();
        save::PartialImage {
            now,
            fading,
            things,
            scenes,
            scripts,
            hours,
            identities,
            waiting,
            renames,
        }
    }
}

impl Migrate<save::Layout> for (Vec<u32>, Vec<u32>) {
    fn migrate(self) -> save::Layout {
        save::Layout { marks: vec![0; self.0.len()], generations: self.0, free: self.1 }
    }
}

impl Migrate<save::Scene> for v1::save::Scene {
    fn migrate(self) -> save::Scene {
        let Self { location, script, closes_at, facts, members } = self;
        save::Scene {
            owner: save::SceneOwner::Location(location),
            script: script.migrate(),
            closes_at,
            facts: facts.migrate(),
            members: members.migrate(),
        }
    }
}

impl Migrate<save::Running> for v1::save::Running {
    fn migrate(self) -> save::Running {
        let Self { rule, end, kept, claims, undoing } = self;
        let is_claimed =
            |position: &u16| claims[usize::from(position / 64)] >> (position % 64) & 1 == 1;
        save::Running {
            rule: rule.migrate(),
            end: end.map(Migrate::migrate),
            kept,
            claimed: (0..256).filter(is_claimed).collect(),
            claims: undoing.migrate(),
            ties: save::Ties::default(),
            pursuit: None,
        }
    }
}

impl Migrate<recording::Id> for v1::recording::Id {
    fn migrate(self) -> recording::Id {
        recording::Id(self.0, self.1)
    }
}

impl Migrate<Name> for old::Name {
    fn migrate(self) -> Name {
        Name::from_bits(self)
    }
}

impl<A: Migrate<B>, B> Migrate<Option<B>> for Option<A> {
    fn migrate(self) -> Option<B> {
        self.map(A::migrate)
    }
}

impl<A: Migrate<B>, B> Migrate<Vec<B>> for Vec<A> {
    fn migrate(self) -> Vec<B> {
        self.into_iter().map(A::migrate).collect()
    }
}

impl<A: Migrate<B>, B, const COUNT: usize> Migrate<[B; COUNT]> for [A; COUNT] {
    fn migrate(self) -> [B; COUNT] {
        self.map(A::migrate)
    }
}

impl<A: Migrate<X>, B: Migrate<Y>, X, Y> Migrate<(X, Y)> for (A, B) {
    fn migrate(self) -> (X, Y) {
        (self.0.migrate(), self.1.migrate())
    }
}

impl<A: Migrate<X>, B: Migrate<Y>, C: Migrate<Z>, X, Y, Z> Migrate<(X, Y, Z)> for (A, B, C) {
    fn migrate(self) -> (X, Y, Z) {
        (self.0.migrate(), self.1.migrate(), self.2.migrate())
    }
}
