//! "Why not?"

use std::mem::MaybeUninit;

use loiter_runtime::ActorId;

use crate::ids::{Handle, LoiterActor};
use crate::lent::why::LoiterExplanation;
use crate::pointers::answer_list;
use crate::status::LoiterStatus;
use crate::world::{LoiterWorld, call};

/// Lends how each of an actor's rules stands, from the top: those of its routine, and then those of each
/// scene that it is in. It changes nothing. It allocates, and is for debug views.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_world_why(
    world: Option<&mut LoiterWorld>,
    actor: LoiterActor,
    rules: Option<&mut MaybeUninit<*const LoiterExplanation>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> LoiterStatus {
    call(world, |it| {
        answer_list((rules, count), "rules", || {
            let all = it.world.why(ActorId::from_c(actor)?, &it.symbols)?;
            Ok(it.lists.why.fill(&all, &it.symbols))
        })
    })
}
