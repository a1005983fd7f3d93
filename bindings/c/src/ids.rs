//! Names, texts and handles as numbers.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use loiter_runtime::{ActorId, Holder, LocationId, Name, PropId, TextId};

use crate::pointers::{answer, array, refill, string};
use crate::status::{Failure, LoiterStatus, Outcome, guard};

/// A script, role, state, action, modifier, fact, tag, offer, kind of prop or symbol. It depends on
/// the spelling alone. `loiter build --emit c` writes a constant for each.
pub type LoiterName = u32;
/// A text in quotes, or a line. It is the same in every build.
pub type LoiterText = u64;
/// Something in one world. It is never 0, is never given out twice, and is below 2^53. It knows its
/// kind, so passing a prop for an actor is an error: `handle >> 48` is 1 for an actor, 2 for a prop and
/// 3 for a location.
pub type LoiterHandle = u64;
pub type LoiterActor = LoiterHandle;
pub type LoiterProp = LoiterHandle;
pub type LoiterLocation = LoiterHandle;
/// Whose facts are meant: a location, an actor or LOITER_HOLDER_WORLD.
pub type LoiterHolder = LoiterHandle;
/// One started action. It is never 0, and is never given out twice.
pub type LoiterTicket = u64;

/// The holder of the names that are declared `world`.
pub const LOITER_HOLDER_WORLD: LoiterHolder = 0x4_0000_0000_0000;

/// The runtime's handles have so many bits. The kind goes above them.
const KEY_BITS: u32 = 48;

pub(crate) trait Handle: Copy {
    fn to_c(self) -> LoiterHandle;
    fn of_kind(handle: LoiterHandle) -> Option<Self>;
    fn from_c(handle: LoiterHandle) -> Outcome<Self>;
}

macro_rules! handle {
    ($id:ident, $kind:literal, $what:literal) => {
        impl Handle for $id {
            #[inline]
            fn to_c(self) -> LoiterHandle {
                $kind << KEY_BITS | self.to_bits()
            }

            #[inline]
            fn of_kind(handle: LoiterHandle) -> Option<Self> {
                (handle >> KEY_BITS == $kind).then(|| Self::from_bits(handle ^ $kind << KEY_BITS))
            }

            #[inline]
            fn from_c(handle: LoiterHandle) -> Outcome<Self> {
                Self::of_kind(handle).ok_or_else(|| wrong_kind(handle, $what))
            }
        }
    };
}

handle!(ActorId, 1, "an actor");
handle!(PropId, 2, "a prop");
handle!(LocationId, 3, "a location");

/// A routine plays nowhere, which C knows as 0.
#[inline]
pub(crate) fn location_or_0(location: LocationId) -> LoiterLocation {
    if location == LocationId::NOWHERE { 0 } else { location.to_c() }
}

#[cold]
pub(crate) fn wrong_kind(handle: LoiterHandle, wanted: &str) -> Failure {
    Failure::bad_argument(format!("{handle:#x} is not the handle of {wanted}"))
}

pub(crate) fn holder_from_c(holder: LoiterHolder) -> Outcome<Holder> {
    (holder == LOITER_HOLDER_WORLD)
        .then_some(Holder::World)
        .or(LocationId::of_kind(holder).map(Holder::Location))
        .or(ActorId::of_kind(holder).map(Holder::Actor))
        .ok_or_else(|| wrong_kind(holder, "a location or an actor, nor LOITER_HOLDER_WORLD"))
}

pub(crate) fn holder_to_c(holder: Holder) -> LoiterHolder {
    match holder {
        Holder::World => LOITER_HOLDER_WORLD,
        Holder::Location(location) => location.to_c(),
        Holder::Actor(actor) => actor.to_c(),
        _ => 0,
    }
}

/// Copies the game's names into `room`.
///
/// # Safety
///
/// As for [`array`].
pub(crate) unsafe fn names<'a>(
    room: &'a mut Vec<Name>,
    (names, count): (*const LoiterName, usize),
    parameter: &str,
) -> Outcome<&'a [Name]> {
    // SAFETY: the caller vouches for it.
    let names = unsafe { array(names, count, parameter) }?;
    Ok(refill(room, names.iter().copied().map(Name::from_bits)))
}

/// The name with this spelling, in any letter case. Accented letters must be composed (NFC).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_name(
    spelling: *const c_char,
    name: Option<&mut MaybeUninit<LoiterName>>,
) -> LoiterStatus {
    // SAFETY: the header's contract.
    let spelling = || unsafe { string(spelling, "spelling") };
    guard(|| answer(name, "name", || Ok(Name::new(spelling()?).to_bits())))
}

/// The text that a script has as these words in quotes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn loiter_text(
    words: *const c_char,
    text: Option<&mut MaybeUninit<LoiterText>>,
) -> LoiterStatus {
    // SAFETY: the header's contract.
    let words = || unsafe { string(words, "words") };
    guard(|| answer(text, "text", || Ok(TextId::new(words()?).to_bits())))
}
