//! `tables.lua` as it stands, with a line added by which to play its ticks.

use mlua::Function;

use crate::Outcome;
use crate::measure::Workload;

const SCRIPT: &str = include_str!("../tables.lua");
const PLAY: &str = "
local function total() return count[1] + count[2] + count[3] + count[4] end
return function(ticks)
  local before = total()
  for t = now + 1, now + ticks do now = t; event() end
  return total() - before
end";

pub struct Lua {
    play: Function,
    _state: mlua::Lua,
}

impl Lua {
    pub fn new(locations: usize, jit: bool) -> Outcome<Self> {
        let state = mlua::Lua::new();
        let switch = if jit { "on" } else { "off" };
        state
            .load(format!("jit.{switch}(); arg = {{{locations}, 0}}; print = function() end"))
            .exec()?;
        let play = state.load([SCRIPT, PLAY].concat()).eval()?;
        state.gc_collect()?;
        Ok(Self { play, _state: state })
    }
}

impl Workload for Lua {
    fn play(&mut self, ticks: u32) -> Outcome<u64> {
        Ok(self.play.call(ticks)?)
    }
}
