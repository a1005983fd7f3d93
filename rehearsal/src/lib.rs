//! The reports behind `loiter rehearse`.
