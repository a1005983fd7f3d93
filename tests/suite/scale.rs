//! Ten times the stage costs about ten times as much. The cost is counted in bytes that are allocated.

use loiter_project::{inspect, load, load_each};
use loiter_verify::{Bounds, Subject};

use crate::harness::Desk;

const WAVE: &str = "Rule:\n  Action: wave\n";

/// On this thread: how many bytes are allocated in all, and at most at once.
fn bytes(work: impl FnOnce()) -> [u64; 2] {
    let counts = allocation_counter::measure(work);
    [counts.bytes_total, counts.bytes_max]
}

#[track_caller]
fn grows_in_step<const N: usize>(small: usize, cost: impl Fn(usize) -> [u64; N]) {
    let (less, more) = (cost(small), cost(10 * small));
    assert!(less.iter().zip(more).all(|(less, more)| more < 14 * less), "{less:?} to {more:?}");
}

/// `keys` gives what a location adds, and what its one actor does.
fn town(settings: &str, size: usize, keys: impl Fn(usize) -> [String; 2]) -> Desk {
    let places = (0..size).map(|n| {
        let ([location, actor], x) = (keys(n), 100 * n);
        format!(
            "[[location]]\nname = 'l{n}'\nat = [{x}, 0]\n{location}\n\
             [[actor]]\nname = 'a{n}'\nat = [{x}, 0]\n{actor}\n"
        )
    });
    let stage = format!("scripts = ['scenes']\n{settings}\n{}", places.collect::<String>());
    Desk::with(&[("scenes/wave.rules", WAVE), ("a.stage.toml", &stage)])
}

fn cutting_up(desk: &Desk, subjects: usize) -> [u64; 2] {
    bytes(|| {
        let productions = load_each(&[desk.path("")], None, None).content.unwrap();
        let cut = productions.iter().flat_map(|it| Subject::all_of(it, &Bounds::default()));
        assert_eq!(cut.collect::<Vec<_>>().len(), subjects);
    })
}

#[test]
fn verify_with_a_script_for_each_location() {
    grows_in_step(20, |size| {
        let desk = town("", size, |n| [format!("scripts = ['s{n}']"), String::new()]);
        for n in 0..size {
            desk.write(
                &format!("scenes/s{n}.rules"),
                format!("actor met(who)\n{WAVE}  Add: met(.me)"),
            );
        }
        cutting_up(&desk, size)
    });
}

#[test]
fn verify_with_differently_tagged_actors() {
    grows_in_step(50, |size| {
        cutting_up(&town("", size, |n| [String::new(), format!("tags = ['t{n}']")]), size)
    });
}

#[test]
fn many_stages_over_one_folder_of_scripts() {
    grows_in_step(10, |size| {
        let desk = Desk::with(&[]);
        for n in 0..size {
            desk.write(&format!("scenes/s{n}.rules"), WAVE);
            let place = format!("location = [{{ name = 'l', scripts = ['s{n}'] }}]");
            let stage = format!("scripts = ['scenes']\n{place}\nactor = [{{ name = 'ana' }}]");
            desk.write(&format!("{n}.stage.toml"), stage);
        }
        let checking =
            bytes(|| assert!(inspect(&[desk.path("")], None, None).diagnostics.is_empty()));
        [checking[0], cutting_up(&desk, size)[0]]
    });
}

#[test]
fn a_rehearsal_with_a_tag_for_each_actor() {
    let desk = |size| town("seconds = 4", size, |n| [String::new(), format!("tags = ['t{n}']")]);
    grows_in_step(100, |size| {
        let desk = desk(size);
        let json = desk.loiter("rehearse . --runs 2 --format json --html page.html").fine().out;
        let text = desk.loiter("rehearse . --runs 2").fine().out;
        assert!(text.contains(&format!("Not shown: {} tags", size - 20)), "{text}");
        [json.len(), text.len(), desk.read("page.html").len()].map(|bytes| bytes as u64)
    });
    let desk = desk(101);
    let row = |options: &str, tag: &str| {
        let told = desk.loiter(&format!("rehearse . --runs 2 --format json {options}")).fine();
        told.json()[0]["similarity"][tag].as_object().unwrap().keys().cloned().collect::<Vec<_>>()
    };
    assert_eq!([row("", "t0").len(), row("", "t100").len()], [100, 101]);
    assert_eq!(row("--compare t100,t7", "t0"), ["t7", "t100", "t0"]);
    desk.loiter("rehearse . --compare t101").refused(2, "nobody has the tag `t101`");
}

#[test]
fn the_facts_and_tags_of_counted_actors_are_held_once() {
    let cost = |many: usize| {
        let declared: String = (0..many).map(|n| format!("actor f{n}(who)\n")).collect();
        let facts: Vec<String> = (0..many).map(|n| format!("f{n}(guest)")).collect();
        let tags: Vec<String> = (0..many).map(|n| format!("t{n}")).collect();
        let stage = format!(
            "scripts = ['a.rules']\n[[location]]\nname = 'l'\n\
             [[actor]]\nname = 'guest'\ncount = 10000\nfacts = {facts:?}\ntags = {tags:?}"
        );
        let desk = Desk::with(&[("a.rules", &(declared + WAVE)), ("a.stage.toml", &stage)]);
        bytes(|| assert!(load(&desk.path("a.stage.toml"), Some(20_000), None).content.is_some()))[1]
    };
    let (one, thirty) = (cost(1), cost(30));
    assert!(thirty < one + one / 10 && thirty < 20_000 * 250, "{one} to {thirty}");
}
