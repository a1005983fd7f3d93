//! What `check` and the editor say about lives.
