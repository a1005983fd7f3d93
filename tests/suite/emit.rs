//! Not ready.
