//! The visual debugger behind `loiter debug`.
