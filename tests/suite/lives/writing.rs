//! How lives are written, and what is refused.
