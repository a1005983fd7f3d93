//! The runtime as a game programmer meets it.

use std::time::Duration;

use loiter_runtime::{
    ActorId, Casting, Error, Event, Events, Holder, LocationId, Name, Program, Ticket, Value, World,
};

use crate::harness::{build, load, program};

const SHOP: &str = "
prop till
world rain
event bought(item)
location stock(item) = 5
actor purse(who) = 10

Rule sell:
  Pre: bought(Item)
  Action: sell(Item, \"Here you are.\")
  Action-Modifier: slowly, volume(2)
  Del: bought(Item)
  Add-Deferred: stock(Item) -= 1
Rule shelter:
  Pre: rain
  Action: shelter
";
const ORIGIN: [f64; 3] = [0.0; 3];
const BOUGHT: Name = Name::ascii("bought");
const STOCK: Name = Name::ascii("stock");
const RAIN: Name = Name::ascii("rain");
const PIE: Value = Value::Symbol(Name::ascii("pie"));

struct Shop {
    world: World,
    location: LocationId,
    keeper: ActorId,
}

impl Shop {
    fn new(program: Program) -> Self {
        let mut world = World::new(program, 1);
        let location = world.add_location(ORIGIN, 5.0, &[Name::new("test")]).unwrap();
        world.add_prop(location, Name::new("till"), ORIGIN).unwrap();
        let keeper = world.add_actor(ORIGIN, &[]).unwrap();
        Self { world, location, keeper }
    }

    /// With a sale under way.
    fn busy() -> (Self, Ticket) {
        let mut shop = Self::new(program(SHOP));
        shop.tick();
        shop.world.raise(shop.location, BOUGHT, &[PIE]).unwrap();
        shop.tick();
        let ticket = shop.world.part(shop.keeper).unwrap().unwrap().ticket.unwrap();
        (shop, ticket)
    }

    fn tick(&mut self) -> String {
        self.world.tick(Duration::from_secs(1));
        self.story()
    }

    fn story(&mut self) -> String {
        let mut events = Events::new();
        self.world.take_events(&mut events);
        let told = events.iter().filter_map(|event| match event {
            Event::Joined { reason, .. } => Some(format!("joined {}", reason.as_str())),
            Event::Left { reason, .. } => Some(format!("left {}", reason.as_str())),
            Event::Cancelled { reason, .. } => Some(format!("cancelled {}", reason.as_str())),
            Event::Started { .. } => Some("started".into()),
            _ => None,
        });
        told.collect::<Vec<_>>().join(", ")
    }
}

#[test]
fn a_started_action_has_its_arguments_modifiers_and_cell() {
    let (program, symbols) = load(&build(SHOP));
    let (mut shop, mut events) = (Shop::new(program.clone()), Events::new());
    shop.tick();
    shop.world.raise(shop.location, BOUGHT, &[PIE]).unwrap();
    shop.world.tick(Duration::ZERO);
    shop.world.take_events(&mut events);
    let Some(Event::Started { args: &[PIE, Value::Text(text)], modifiers, site, .. }) =
        events.get(0)
    else {
        panic!("{events:?}")
    };
    assert_eq!(program.text(text), Some("Here you are."));
    assert_eq!(modifiers.get(Name::new("volume")), Some(&[Value::Number(2.0)][..]));
    assert_eq!(modifiers.iter().len(), 2);
    let cell = symbols.cell(site).unwrap();
    assert_eq!((cell.to_string(), cell.rule), ("test.rules:8".into(), Some("sell")));
}

#[test]
fn only_the_first_report_on_a_ticket_counts() {
    let (Shop { mut world, location, .. }, ticket) = Shop::busy();
    assert!(!world.finish(Ticket::from_bits(u64::MAX)) && !world.finish(Ticket::from_bits(0)));
    assert!(world.finish(Ticket::from_bits(ticket.to_bits())));
    assert!(!world.finish(ticket) && !world.fail(ticket));
    assert_eq!(world.counter(location, STOCK, &[PIE]), Ok(4.0));
}

#[test]
fn a_stale_handle_is_an_error_even_when_its_place_is_taken_again() {
    let Shop { mut world, location, keeper } = Shop::new(program(SHOP));
    let prop = world.add_prop(location, Name::new("till"), ORIGIN).unwrap();
    world.remove_actor(keeper).unwrap();
    world.remove_location(location).unwrap();
    let other = world.add_location(ORIGIN, 1.0, &[]).unwrap();
    assert_eq!(world.add_actor(ORIGIN, &[]).unwrap().index(), keeper.index());
    assert_eq!(world.move_actor(keeper, ORIGIN), Err(Error::StaleActor(keeper)));
    assert_eq!(world.take_out(keeper), Err(Error::StaleActor(keeper)));
    assert_eq!(world.face_prop(prop, ORIGIN), Err(Error::StaleProp(prop)));
    assert_eq!(world.stop(location), Err(Error::StaleLocation(location)));
    assert_eq!(
        world.set_counter(other, STOCK, &[keeper.into()], 1.0),
        Err(Error::StaleActor(keeper))
    );
    assert!(world.part(ActorId::from_bits(0)).is_err());
}

#[test]
fn a_wrong_call_says_what_is_wrong() {
    let Shop { mut world, location, keeper } = Shop::new(program(SHOP));
    let snow = Name::new("snow");
    assert_eq!(world.raise(Holder::World, snow, &[]), Err(Error::Undeclared(snow)));
    assert_eq!(world.raise(location, RAIN, &[]), Err(Error::WrongHolder(RAIN)));
    assert_eq!(world.raise(location, STOCK, &[PIE]), Err(Error::NotAFact(STOCK)));
    assert_eq!(world.counter(Holder::World, RAIN, &[]), Err(Error::NotACounter(RAIN)));
    assert_eq!(world.add_location(ORIGIN, 1.0, &[snow]), Err(Error::UnknownScript(snow)));
    let too_few = world.raise(location, BOUGHT, &[]);
    assert!(matches!(too_few, Err(Error::WrongArgumentCount { expected: 1, given: 0, .. })));
    for refused in [
        world.move_actor(keeper, [f64::NAN, 0.0, 0.0]),
        world.face_actor(keeper, [f64::INFINITY; 3]),
        world.move_location(location, ORIGIN, -1.0),
        world.set_counter(location, STOCK, &[PIE], f64::NAN).map(drop),
    ] {
        assert!(matches!(refused, Err(Error::OutOfRange { .. })));
    }
}

#[test]
fn the_game_reads_back_what_it_changes() {
    let Shop { mut world, location, keeper } = Shop::new(program(SHOP));
    assert_eq!(world.raise(location, BOUGHT, &[PIE]), Ok(false), "no scene is there to hear it");
    assert_eq!([(); 2].map(|()| world.raise(Holder::World, RAIN, &[])), [Ok(true), Ok(false)]);
    assert_eq!(world.holds(Holder::World, RAIN, &[]), Ok(true));
    assert_eq!([(); 2].map(|()| world.consume(Holder::World, RAIN, &[])), [Ok(true), Ok(false)]);
    let purse = Name::new("purse");
    world.add_to_counter(keeper, purse, &[keeper.into()], -3.0).unwrap();
    let facts: Vec<_> =
        world.facts(keeper).unwrap().map(|fact| (fact.name(), fact.count())).collect();
    assert_eq!(facts, [(purse, Some(7.0))]);
}

#[test]
fn leaves_and_cancels_carry_their_reason() {
    let story = |call: fn(&mut World, LocationId, ActorId) -> Result<(), Error>| {
        let (mut shop, _) = Shop::busy();
        call(&mut shop.world, shop.location, shop.keeper).unwrap();
        shop.story()
    };
    assert_eq!(
        story(|world, _, keeper| world.take_out(keeper).map(drop)),
        "cancelled leaving, left taken-out"
    );
    assert_eq!(
        story(|world, _, keeper| world.remove_actor(keeper)),
        "cancelled leaving, left despawned"
    );
    assert_eq!(
        story(|world, here, _| world.stop(here).map(drop)),
        "cancelled closing, left closed"
    );
    assert_eq!(
        story(|world, here, _| world.remove_location(here)),
        "cancelled leaving, left location-removed"
    );
}

#[test]
fn an_actor_can_be_kept_out_of_casting_or_assigned_from_afar() {
    let mut shop = Shop::new(program(SHOP));
    shop.world.set_casting(shop.keeper, Casting::Never).unwrap();
    assert_eq!(shop.tick(), "");
    shop.world.move_actor(shop.keeper, [900.0, 0.0, 0.0]).unwrap();
    shop.world.set_casting(shop.keeper, Casting::Nearby).unwrap();
    assert_eq!(shop.tick(), "");
    shop.world.set_casting(shop.keeper, Casting::Assigned(shop.location)).unwrap();
    assert_eq!(shop.tick(), "joined opening");
    assert!(shop.world.cast(shop.location).unwrap().eq([shop.keeper]));
    assert_eq!(shop.world.playing(shop.location), Ok(Some(Name::new("test"))));
}

#[test]
fn a_scene_sleeps_until_something_that_it_reads_changes() {
    let mut shop = Shop::new(program(&format!("world snow\n{SHOP}")));
    shop.tick();
    shop.world.raise(Holder::World, Name::new("snow"), &[]).unwrap();
    shop.world.move_actor(shop.keeper, [1.0, 0.0, 0.0]).unwrap();
    assert_eq!(shop.world.next_due(), None);
    shop.world.raise(Holder::World, RAIN, &[]).unwrap();
    assert_eq!(shop.world.next_due(), Some(shop.world.now()));
    assert_eq!(shop.tick(), "started");
}

#[test]
fn checking_finds_a_broken_never_row_in_a_scene_that_sleeps() {
    let mut shop = Shop::new(program(&format!(
        "never bought(pie)\n{}",
        SHOP.replace("Pre: bought(Item)", "Pre: rain & bought(Item)")
    )));
    shop.tick();
    shop.world.raise(shop.location, BOUGHT, &[PIE]).unwrap();
    shop.tick();
    shop.world.set_checking(true);
    shop.world.tick(Duration::ZERO);
    let mut events = Events::new();
    shop.world.take_events(&mut events);
    assert!(matches!(events.iter().collect::<Vec<_>>()[..], [Event::Fault { .. }]));
}

#[test]
fn frames_that_are_no_whole_microsecond_do_not_drift() {
    let mut world = World::new(program(SHOP), 1);
    (0..6000).for_each(|_| world.tick(Duration::from_nanos(16_666_667)));
    assert_eq!(world.now(), Duration::from_micros(100_000_002));
}

#[test]
fn a_world_can_move_to_another_thread() {
    let (mut shop, ticket) = Shop::busy();
    assert!(std::thread::spawn(move || shop.world.finish(ticket)).join().unwrap());
}
