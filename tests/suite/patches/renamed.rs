//! The declaration `renamed`.

use std::time::Duration;

use loiter_compiler::Compiler;
use loiter_runtime::{Event, Events, Name, Program, TextId, World};

use super::{BENCH, Park, respelt};
use crate::harness::{build, load, program};

fn patched(names: &[(&str, &str)], rows: &str) -> Program {
    program(&format!("{}renamed {rows}\n", respelt(BENCH, names)))
}

#[test]
fn a_scene_goes_on_undisturbed_under_its_new_names() {
    let names = [("till", "takings"), ("seat", "taken"), ("seated", "sitting"), ("chair", "stool")];
    let rows = "till to takings, seat to taken\nrenamed state seated to sitting; chair to stool";
    let mut park = Park::new(BENCH);
    assert_eq!(park.patch(patched(&names, rows)), []);
    assert_eq!((park.started(), park.counter("takings", &[])), (vec![], 500.0));
    park.finish(0);
    assert_eq!(park.started(), [(1, Name::new("sit"))]);
}

#[test]
fn a_save_may_skip_any_number_of_patches() {
    let patches = [
        ("takings", "till to takings"),
        ("cash", "till to takings, takings to cash"),
        ("till", "till to takings, takings to cash, cash to till"),
        ("takings", "till to takings, takings to cash, cash to till, till to takings"),
    ];
    for installed in 1..16 {
        let mut park = Park::new(BENCH);
        for (_, (name, rows)) in patches.iter().enumerate().filter(|it| installed >> it.0 & 1 == 1)
        {
            assert_eq!(park.patch(patched(&[("till", name)], rows)), []);
            assert_eq!(park.counter(name, &[]), 500.0, "{installed:04b}");
        }
    }
}

#[test]
fn an_old_name_can_be_used_for_something_else() {
    let patch = patched(&[("till", "takings")], "till to takings\nlocation till = 1");
    let mut park = Park::new(BENCH);
    park.patch(patch.clone());
    assert_eq!([park.counter("takings", &[]), park.counter("till", &[])], [500.0, 1.0]);
    park.world.set_counter(park.here, Name::new("till"), &[], 2.0).unwrap();
    park.patch(patch);
    assert_eq!([park.counter("takings", &[]), park.counter("till", &[])], [500.0, 2.0]);
}

#[test]
fn a_script_that_still_has_the_old_name_keeps_its_values() {
    let other = "location till = 0\nRule:\n  Action: count\n";
    let both = |rules: &str| {
        load(&Compiler::new().source("test.rules", rules).source("other.rules", other).compile()).0
    };
    let mut park = Park::new(BENCH);
    park.patch(both(BENCH));
    let shop = park.world.add_location([99.0; 3], 1.0, &[Name::new("other")]).unwrap();
    park.world.set_counter(shop, Name::new("till"), &[], 9.0).unwrap();
    assert_eq!(
        park.patch(both(&(BENCH.replace("till", "takings") + "renamed till to takings"))),
        []
    );
    assert_eq!(
        (park.counter("takings", &[]), park.world.counter(shop, Name::new("till"), &[])),
        (500.0, Ok(9.0))
    );
}

#[test]
fn a_script_and_a_role_are_renamed_in_a_part_too() {
    let old = format!("Role sitter:\n  Max: 2\n{BENCH}");
    let new = old.replace("sitter", "guest") + "renamed test to \"park bench\", sitter to guest";
    let new = load(&Compiler::new().source("park bench.rules", new).compile()).0;
    let mut park = Park::new(&old);
    let part = park.world.save_part(&[park.here], &park.actors).unwrap();
    let mut elsewhere = World::new(new.clone(), 5);
    let back = elsewhere.restore_part(&part).unwrap();
    assert_eq!((park.patch(new), back.adjustments), (vec![], vec![]));
    for (world, actor) in [(&park.world, park.actors[0]), (&elsewhere, back.actors[0].1)] {
        let part = world.part(actor).unwrap().unwrap();
        assert_eq!(
            (world.playing(part.location), part.role),
            (Ok(Some(Name::new("park bench"))), Name::new("guest"))
        );
        assert!(part.ticket.is_some());
    }
}

#[test]
fn a_line_with_a_new_id_is_still_known_to_have_been_said() {
    let rules = |id: &str| {
        format!(
            "Rule:\n  Action: say(.line(hi))\nLine:\n  Group: hi\n  Id: {id}\n  Text: A.\nLine:\n  Id: b\n  Text: B.\n"
        )
    };
    let said = |world: &mut World| {
        let mut events = Events::new();
        world.running_actions(&mut events);
        let Some(Event::Started { ticket, args, .. }) = events.get(0) else { panic!() };
        (ticket, args[0])
    };
    let mut world = World::new(program(&rules("a")), 1);
    world.add_location([0.0; 3], 5.0, &[Name::new("test")]).unwrap();
    world.add_actor([0.0; 3], &[]).unwrap();
    world.tick(Duration::ZERO);
    while let (ticket, line) = said(&mut world)
        && line != TextId::of_line("a").into()
    {
        world.finish(ticket);
    }
    assert_eq!(world.reload(program(&(rules("inn.A-1") + "renamed a to inn.A-1"))), Ok(Vec::new()));
    let (ticket, line) = said(&mut world);
    world.finish(ticket);
    assert_eq!([line, said(&mut world).1], ["inn.A-1", "b"].map(|id| TextId::of_line(id).into()));
}

#[test]
fn a_row_that_cannot_be_meant_is_an_error() {
    let twins = "scene seated\nstart seated\nRule:\n  Pre: seated\n  Action: go\n  Next-State: seat\nRule:\n  State: seat\n  Action: go\n";
    for (rows, words) in [
        ("till", "does not say what was renamed"),
        ("till to till", "are the same"),
        ("seat(C) to taken(C)", "without arguments"),
        ("cash to tilll", "Did you mean `till`?"),
        ("till to cash", "Did you mean `cash to till`?"),
        ("role cash to till", "nothing of that kind called `till`"),
        (&format!("seat to seated\n{twins}"), "as in `fact seat to seated`"),
    ] {
        let build = build(&format!("{BENCH}renamed {rows}\n"));
        let told: String = build.diagnostics().iter().map(|it| it.render(false)).collect();
        assert!(build.output().is_none() && told.contains(words), "{rows}: {told}");
    }
}
