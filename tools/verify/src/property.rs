//! The properties that are checked, and what can come of that.

use loiter_runtime::FaultKind;
use serde::{Deserialize, Serialize};

/// What is asked of a script.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the manual describes them")]
pub enum Property {
    Never,
    Possible,
    Deadlock,
    Stuck,
    Starved,
    Spinning,
    Fault,
    UnreachableState,
    UnfiredRule,
    Starts,
}

/// `Holds` is always the good news.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the manual describes them")]
pub enum Verdict {
    Holds,
    Fails,
    Unknown,
}

impl Property {
    /// The verdict if a run shows what it is about, or if there can be no such run.
    pub(crate) fn verdict(self, is_shown: bool) -> Verdict {
        if is_shown == (self == Self::Possible) { Verdict::Holds } else { Verdict::Fails }
    }

    pub(crate) fn of_fault(kind: FaultKind) -> Self {
        match kind {
            FaultKind::Never => Self::Never,
            FaultKind::Spinning => Self::Spinning,
            _ => Self::Fault,
        }
    }

    /// Its name in reports.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Never => "never",
            Self::Possible => "possible",
            Self::Deadlock => "deadlock",
            Self::Stuck => "stuck",
            Self::Starved => "starved",
            Self::Spinning => "spinning",
            Self::Fault => "fault",
            Self::UnreachableState => "unreachable-state",
            Self::UnfiredRule => "unfired-rule",
            Self::Starts => "starts",
        }
    }

    /// Whether its failure leaves the exit status alone.
    pub fn is_only_a_warning(self) -> bool {
        matches!(self, Self::Starved | Self::UnreachableState | Self::UnfiredRule)
    }
}

impl Verdict {
    /// Its name in reports.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Fails => "fails",
            Self::Unknown => "unknown",
        }
    }
}
