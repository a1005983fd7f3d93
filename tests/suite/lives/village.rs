//! The shipped village.
