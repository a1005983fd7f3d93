//! The city on LuaJIT.

use mlua::{Function, Lua, Table};

use super::game::Scripts;
use super::layout::{Citizen, Layout};
use super::{City, Counts};
use crate::Outcome;

const SCRIPT: &str = include_str!("../../city.lua");
/// With the usual limits, it would throw its traces away and compile them again.
const JIT_ON: &str = "jit.on(); jit.opt.start('maxtrace=8000', 'maxmcode=16384')";

pub struct Peer {
    play: Function,
    counts: Table,
    _state: Lua,
}

impl Peer {
    pub fn new(scripts: &Scripts, layout: &Layout, jit: bool) -> Outcome<Self> {
        let state = Lua::new();
        state.load(if jit { JIT_ON } else { "jit.off()" }).exec()?;
        let [least, most] = [0, 1].map(|end| scripts.ticks.map(|range| range[end]));
        let city: Table =
            state.load(SCRIPT).set_name("city.lua").call((layout.width, least, most))?;
        let (add_place, add_citizen): (Function, Function) =
            (city.get("add_place")?, city.get("add_citizen")?);
        for &(kind, [x, y]) in &layout.places {
            add_place.call::<()>((kind, x, y))?;
        }
        for &Citizen { home, job, spot: [x, y], endurance, is_outdoor } in &layout.citizens {
            add_citizen.call::<()>((home, job, x, y, endurance, is_outdoor))?;
        }
        state.gc_collect()?;
        Ok(Self { play: city.get("play")?, counts: city.get("count")?, _state: state })
    }
}

impl City for Peer {
    fn play(&mut self, ticks: u32) -> Outcome {
        Ok(self.play.call(ticks)?)
    }

    fn counts(&self) -> Outcome<Counts> {
        let counts = self.counts.sequence_values().collect::<Result<Vec<u64>, _>>()?;
        Ok(counts[..].try_into()?)
    }
}
