//! How a call ends: a status for the game, and a message for its programmer.

use std::cell::RefCell;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

use loiter_runtime::{Error, LoadError, Name, Symbols};

/// The version of this header. It goes up by one in each release that adds to it.
pub const LOITER_ABI_VERSION: u32 = 2;

/// How a call ended.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoiterStatus {
    Ok = 0,
    /// An error that has no status of its own.
    Other = 1,
    /// A bug in Loiter. If the call was on a world, that refuses all further calls: free it.
    Panic = 2,
    NullPointer = 3,
    /// An unknown enum value, a handle of the wrong kind or of none, or a string that is not UTF-8.
    BadArgument = 4,
    /// It was removed, or never was in this world.
    StaleHandle = 5,
    UnknownScript = 6,
    /// No script declares the name.
    Undeclared = 7,
    /// The name belongs to another kind of holder, or to the actor that is its first argument.
    WrongHolder = 8,
    NotACounter = 9,
    NotAFact = 10,
    WrongArgumentCount = 11,
    /// A number is not finite, or is outside its range.
    OutOfRange = 12,
    /// One of the language's limits has been reached.
    Full = 13,
    /// The script is a routine, and no location can play it.
    NotAScene = 14,
    /// The script does not declare `routine`.
    NotARoutine = 15,
    /// Another thing in the world has that key.
    KeyTaken = 16,
    /// The bytes are not the kind of file that the function reads.
    WrongFileKind = 32,
    /// The file is from a later release.
    NewerFile = 33,
    FileTooLarge = 34,
    /// The file was cut short or changed.
    DamagedFile = 35,
    /// The file is whole but makes no sense here, such as the symbols of another build.
    InvalidFile = 36,
    /// Two builds mean different things by one name.
    ConflictingBuilds = 37,
    /// A replay has given other events than the recorded game had.
    Diverged = 38,
}

pub(crate) struct Failure {
    status: LoiterStatus,
    message: String,
    /// The name that the message shows as a number.
    name: Option<Name>,
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

const MESSAGE_BYTES: usize = 512;

thread_local! {
    // It has no destructor, which would keep an editor from unloading the library.
    static MESSAGE: RefCell<[u8; MESSAGE_BYTES]> = const { RefCell::new([0; _]) };
}

/// The LOITER_ABI_VERSION of the library. It serves any game whose header has that or a lower one.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_abi_version() -> u32 {
    LOITER_ABI_VERSION
}

/// What was wrong with this thread's latest failed call, in English, or "" if there was none. It is
/// good until the thread's next failure, or its end. The wording may change between releases.
#[unsafe(no_mangle)]
pub extern "C" fn loiter_error_message() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

/// Every function that can fail does its work in here.
#[inline]
pub(crate) fn guard(work: impl FnOnce() -> Outcome) -> LoiterStatus {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => LoiterStatus::Ok,
        Ok(Err(failure)) => failure.publish(),
        Err(panic) => {
            let owned = panic.downcast_ref::<String>().map(String::as_str);
            let why = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
            Failure::new(LoiterStatus::Panic, format!("a bug in Loiter: {why}")).publish()
        }
    }
}

impl Failure {
    #[cold]
    pub fn new(status: LoiterStatus, message: String) -> Self {
        Self { status, message, name: None }
    }

    #[cold]
    pub fn null(parameter: &str) -> Self {
        Self::new(LoiterStatus::NullPointer, format!("`{parameter}` is NULL"))
    }

    #[cold]
    pub fn bad_argument(message: String) -> Self {
        Self::new(LoiterStatus::BadArgument, message)
    }

    #[cold]
    pub fn unknown(number: u32, enumeration: &str) -> Self {
        Self::bad_argument(format!("{number} is not a {enumeration}"))
    }

    /// With the name as the scripts spell it, if the symbols have it.
    #[cold]
    pub fn spelled(mut self, symbols: &Symbols) -> Self {
        if let Some(name) = self.name
            && let Some(spelling) = symbols.name(name)
        {
            self.message = self.message.replace(&name.to_string(), &format!("`{spelling}`"));
        }
        self
    }

    #[cold]
    fn publish(self) -> LoiterStatus {
        let length = self.message.floor_char_boundary(MESSAGE_BYTES - 1);
        MESSAGE.with_borrow_mut(|message| {
            message[..length].copy_from_slice(&self.message.as_bytes()[..length]);
            message[length] = 0;
        });
        self.status
    }
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        let (status, name) = match error {
            Error::StaleActor(_) | Error::StaleProp(_) | Error::StaleLocation(_) => {
                (LoiterStatus::StaleHandle, None)
            }
            Error::UnknownScript(name) => (LoiterStatus::UnknownScript, Some(name)),
            Error::NotAScene(name) => (LoiterStatus::NotAScene, Some(name)),
            Error::NotARoutine(name) => (LoiterStatus::NotARoutine, Some(name)),
            Error::Undeclared(name) | Error::NotAnEvent(name) => {
                (LoiterStatus::Undeclared, Some(name))
            }
            Error::WrongHolder(name) => (LoiterStatus::WrongHolder, Some(name)),
            Error::NotACounter(name) => (LoiterStatus::NotACounter, Some(name)),
            Error::NotAFact(name) => (LoiterStatus::NotAFact, Some(name)),
            Error::WrongArgumentCount { name, .. } => {
                (LoiterStatus::WrongArgumentCount, Some(name))
            }
            Error::OutOfRange { .. } => (LoiterStatus::OutOfRange, None),
            Error::KeyTaken(_) => (LoiterStatus::KeyTaken, None),
            Error::Full { .. } => (LoiterStatus::Full, None),
            _ => (LoiterStatus::Other, None),
        };
        Self { status, message: error.to_string(), name }
    }
}

impl From<LoadError> for Failure {
    #[cold]
    fn from(error: LoadError) -> Self {
        let status = match error {
            LoadError::WrongKind { .. } => LoiterStatus::WrongFileKind,
            LoadError::NewerVersion { .. } => LoiterStatus::NewerFile,
            LoadError::TooLarge => LoiterStatus::FileTooLarge,
            LoadError::Damaged => LoiterStatus::DamagedFile,
            LoadError::Invalid(_) => LoiterStatus::InvalidFile,
            LoadError::Diverged { .. } => LoiterStatus::Diverged,
            LoadError::Conflict(_) => LoiterStatus::ConflictingBuilds,
            _ => LoiterStatus::Other,
        };
        Self::new(status, error.to_string())
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    fn message() -> String {
        // SAFETY: the message always ends with a 0, and is copied at once.
        unsafe { CStr::from_ptr(loiter_error_message()) }.to_str().unwrap().to_owned()
    }

    #[test]
    fn a_panic_becomes_a_status_with_a_message_for_that_thread_alone() {
        assert_eq!(guard(|| panic!("out of {}", "cheese".to_uppercase())), LoiterStatus::Panic);
        assert_eq!(message(), "a bug in Loiter: out of CHEESE");
        assert_eq!(std::thread::spawn(message).join().unwrap(), "");
    }

    #[test]
    fn a_long_message_is_cut_between_letters() {
        guard(|| Err(Failure::bad_argument("é".repeat(MESSAGE_BYTES))));
        assert_eq!(message(), "é".repeat(MESSAGE_BYTES / 2 - 1));
    }
}
