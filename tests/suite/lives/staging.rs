//! Lives on a stage.
