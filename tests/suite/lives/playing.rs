//! Lives as a game plays them.
