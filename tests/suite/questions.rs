//! What a game can ask: where there is room, and why a rule does not fire.

use std::time::Duration;

use loiter_runtime::{Holder, Name, Standing, Value, World};

use crate::harness::{build, load, program, seeds};
use crate::properties::{generated, play};

#[test]
fn vacancies_and_shortages_go_by_tags_distance_and_who_is_there() {
    let rules = "world open\nwhen open\nRole cook:\n  Tags: staff\nRole guest:\n  Min: 2\n  Max: 3\n  Tags: !staff\nRule:\n  Action: wave\n";
    let (mut world, mut found) = (World::new(program(rules), 1), Vec::new());
    let [script, staff, cook, guest] = ["test", "staff", "cook", "guest"].map(Name::new);
    let [far, near, _] =
        [90.0, 40.0, 900.0].map(|x| world.add_location([x, 0.0, 0.0], 5.0, &[script]).unwrap());
    world.add_actor([40.0, 0.0, 0.0], &[]).unwrap();
    world.shortages(near, &mut found).unwrap();
    assert_eq!(found, [], "more actors would not start it");

    world.raise(Holder::World, Name::new("open"), &[]).unwrap();
    world.shortages(near, &mut found).unwrap();
    assert_eq!(
        found.iter().map(|short| (short.role, short.needed)).collect::<Vec<_>>(),
        [(cook, 1), (guest, 1)]
    );
    assert_eq!(world.program().role_tags(script, cook), Some(&[(staff, true)][..]));

    [&[staff][..], &[]]
        .iter()
        .for_each(|tags| _ = world.add_actor([40.0, 0.0, 0.0], tags).unwrap());
    world.tick(Duration::ZERO);
    let mut room = |tags: &[Name], range| {
        world.vacancies([0.0; 3], range, tags, &mut found).unwrap();
        found
            .iter()
            .map(|open| (open.location, open.role, open.room, open.is_playing, open.distance))
            .collect::<Vec<_>>()
    };
    assert_eq!(room(&[], 100.0), [(near, guest, 1, true, 40.0), (far, guest, 3, false, 90.0)]);
    assert_eq!(room(&[staff], 90.0), [(far, cook, 1, false, 90.0)]);
    assert_eq!((room(&[], 39.0).len(), room(&[], f64::INFINITY).len()), (0, 3));
}

#[test]
fn those_who_wait_leave_open_the_role_that_a_newcomer_could_take() {
    let rules = "Role customer:\nRole clerk:\n  Tags: staff\nRole child:\n  Min: 0\n  Max: 2\n  Tags: child\n\
                 Role owner:\n  Tags: owner\nRule:\n  Action: wave\n";
    let (mut world, mut found) = (World::new(program(rules), 1), Vec::new());
    let [customer, child, owner] = ["customer", "child", "owner"].map(Name::new);
    let shop = world.add_location([0.0; 3], 5.0, &[Name::new("test")]).unwrap();
    world.add_actor([0.0; 3], &[Name::new("staff")]).unwrap();
    world.shortages(shop, &mut found).unwrap();
    assert!(found.iter().map(|short| short.role).eq([customer, owner]));
    world.vacancies([0.0; 3], 1.0, &[], &mut found).unwrap();
    assert!(found.iter().map(|open| (open.role, open.needed)).eq([(customer, 1)]));

    (0..2).for_each(|_| _ = world.add_actor([0.0; 3], &[child]).unwrap());
    world.vacancies([0.0; 3], 1.0, &[child], &mut found).unwrap();
    assert!(found.iter().map(|open| (open.role, open.room)).eq([(child, 1)]));
}

#[test]
fn why_gives_the_longer_of_a_cooldown_and_a_retry() {
    let (program, symbols) =
        load(&build("prop seat\nRule:\n  Pre: seat(S)\n  Action: sit(S)\n  Cooldown: 100\n"));
    let mut world = World::new(program, 1);
    let here = world.add_location([0.0; 3], 5.0, &[Name::new("test")]).unwrap();
    world.add_prop(here, Name::new("seat"), [0.0; 3]).unwrap();
    let actor = world.add_actor([0.0; 3], &[]).unwrap();
    world.tick(Duration::ZERO);
    world.fail(world.part(actor).unwrap().unwrap().ticket.unwrap());
    assert_eq!(world.why(actor, &symbols).unwrap()[0].time_left, Some(Duration::from_secs(100)));
}

#[test]
fn why_names_the_part_that_failed_with_its_values() {
    let rules = "
location price(dish) = 9
start dish(pie), taken(pie, cook)
Rule:\n  Action: wave\n  Cooldown: 30
Rule:\n  Pre: price(Dish) < 2 + 3 & dish(Dish)\n  Action: buy
Rule:\n  Pre: dish(Dish) & !taken(Dish, _)\n  Action: take
Rule:\n  Action: say(.line(cheer))
Rule:\n  Action: nap\n  Weight: price(pie) - 9
Rule:\n  Action: .wait(20)\n  Until: taken(_, .me)\n  Score: 3
Rule:\n  Pre: dish(Dish)\n  Action: hum\n  Score: price(Dish) / 9
Rule:\n  State: closing\n  Action: bow
Line:\n  Group: cheer\n  Condition: !dish(pie)\n  Text: Hooray!
";
    let (program, symbols) = load(&build(rules));
    let mut world = World::new(program, 1);
    world.add_location([0.0; 3], 5.0, &[Name::new("test")]).unwrap();
    let actor = world.add_actor([0.0; 3], &[]).unwrap();
    assert_eq!(world.why(actor, &symbols), Ok(Vec::new()));
    world.tick(Duration::ZERO);
    world.finish(world.part(actor).unwrap().unwrap().ticket.unwrap());
    world.tick(Duration::from_secs(4));

    let why = world.why(actor, &symbols).unwrap();
    use Standing::{Fails, Matches, NoLine, NoWeight, OtherState, Paused, Running};
    assert_eq!(
        why.iter().map(|rule| rule.standing).collect::<Vec<_>>(),
        [Paused, Fails, Fails, NoLine, NoWeight, Running, Matches, OtherState]
    );
    let obstacle = |rule: usize| why[rule].obstacle.as_ref().unwrap();
    let part = |rule| &symbols.cell(obstacle(rule).site).unwrap().text[obstacle(rule).span.clone()];
    assert_eq!([1, 2, 5].map(part), ["price(Dish) < 2 + 3", "!taken(Dish, _)", "taken(_, .me)"]);
    let [pie, cook] = ["pie", "cook"].map(|word| Value::Symbol(Name::new(word)));
    assert_eq!(
        (&obstacle(1).values[..], obstacle(1).sides),
        (&[("Dish".into(), pie)][..], Some([9.0.into(), 5.0.into()]))
    );
    assert_eq!(obstacle(2).fact, Some((Name::new("taken"), vec![pie, cook])));
    assert_eq!([0, 5].map(|rule| why[rule].time_left.unwrap().as_secs()), [26, 16]);
    assert_eq!((why[4].weight, why[6].score), (Some(0.0), Some(1.0)));
}

#[test]
fn asking_changes_nothing_and_every_false_precondition_has_its_part() {
    let mut obstacles = 0;
    for seed in seeds(30) {
        let (program, symbols) = generated(seed);
        let asked = play(&program, seed, 100, |game| {
            let actor = game.actors[game.log.len() % game.actors.len()];
            for rule in game.world.why(actor, &symbols).unwrap_or_default() {
                assert!(rule.standing != Standing::Fails || rule.obstacle.is_some(), "seed {seed}");
                obstacles += usize::from(rule.obstacle.is_some());
            }
            game.world.vacancies([0.0; 3], 50.0, &[], &mut Vec::new()).unwrap();
        });
        assert!(asked == play(&program, seed, 100, |_| {}), "seed {seed}");
    }
    assert!(obstacles > 500, "{obstacles}");
}

#[test]
fn why_tells_what_keeps_an_actor_out_and_of_a_fault() {
    let why = |rules: &str, question: &str| {
        let stage = "scripts = ['a.rules']\n[[location]]\nname = 'inn'\n[[actor]]\nname = 'ana'\n\
            [[actor]]\nname = 'bo'\narrives = 0.5\n";
        let desk = crate::harness::Desk::with(&[("a.rules", rules), ("a.stage.toml", stage)]);
        desk.loiter(&format!("run . --for 5 --why {question}")).out
    };
    let (stay, go) = ("Rule:\n  Action: nod\n", "Rule:\n  Action: nod\n  Terminate: yes\n");
    for (head, rule, question, words) in [
        ("Role host:\n", stay, "bo@2", "no room for another as host"),
        ("Role host:\n  Max: 2\n  Join: no\n", stay, "bo@2", "lets nobody JOIN late"),
        ("Role host:\n  Tags: staff\n", stay, "bo@2", "no role that fits its tags"),
        ("Role host:\n  Min: 3\n", stay, "bo@2", "needs 1 more actor as host"),
        ("Role host:\n  Rejoin: 9\n", go, "ana@4", "in 6.0 s, when its REJOIN is over"),
        ("cooldown 9\nRole host:\n", go, "bo@4", "cools down for 6.0 s more"),
        ("prop stool\n", stay, "bo@2", "a prop of the kind `stool`"),
        ("world rain\nwhen rain\n", stay, "bo@2", "the `when` `rain` at a.rules:2"),
        (
            "scene n = 0\nRule:\n  Pre: 1 / n > 2\n  Action: a\n",
            stay,
            "ana@2",
            "has a fault: a result",
        ),
    ] {
        let told = why(&format!("{head}{rule}"), question);
        assert!(told.contains(words), "{told}");
    }
}
