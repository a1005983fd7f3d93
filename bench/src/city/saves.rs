//! How long the city takes to save, to load and to stream, in the middle of a working day.

use std::time::Duration;

use cpu_time::ThreadTime;
use loiter_runtime::{ActorId, LocationId, World};

use super::layout::PLACES;
use crate::Outcome;
use crate::measure::median;

const REPEATS: usize = 5;
const DISTRICTS: usize = 25;

pub(super) fn measure(lives: usize, mut world: World) -> Outcome {
    let (mut save, mut seconds) = (Vec::new(), [const { Vec::new() }; 5]);
    for _ in 0..REPEATS {
        save = timed(&mut seconds[0], || world.save())?;
        timed(&mut seconds[1], || World::new(world.program().clone(), 0).restore(&save))?;
    }
    let places: Vec<LocationId> = world.locations().collect();
    let mut part_bytes = Vec::new();
    for district in places.chunks(PLACES).take(DISTRICTS) {
        let mut cast: Vec<ActorId> = Vec::new();
        for &place in district {
            cast.extend(world.cast(place)?);
        }
        let part = timed(&mut seconds[2], || -> Outcome<Vec<u8>> {
            let part = world.save_part(district, &cast)?;
            cast.iter().try_for_each(|&actor| world.remove_actor(actor))?;
            district.iter().try_for_each(|&place| world.remove_location(place))?;
            Ok(part)
        })?;
        let (mut later, an_hour) = (world.clone(), Duration::from_secs(60));
        later.tick(an_hour);
        timed(&mut seconds[4], || later.restore_part_and_catch_up(&part, an_hour))?;
        timed(&mut seconds[3], || world.restore_part(&part))?;
        part_bytes.push(part.len() as f64);
    }
    let [saving, loading, out, back, caught_up] = seconds.map(|all| median(all.into_iter()) * 1e3);
    let (whole, part) = (save.len() / 1000, median(part_bytes.into_iter()) / 1e3);
    println!(
        "\nCity, {lives} lives: a save of {whole} kB takes {saving:.1} ms, and loads in {loading:.1} ms."
    );
    println!(
        "  A district of {part:.0} kB goes out in {out:.2} ms, and comes back in {back:.2} ms."
    );
    println!("  With an hour of the day to catch up on, that is {caught_up:.2} ms.");
    Ok(())
}

fn timed<T>(seconds: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let (began, result) = (ThreadTime::now(), work());
    seconds.push(began.elapsed().as_secs_f64());
    result
}
