//! Files as people save them, and files as Loiter writes them.

mod annotate;
mod convert;
mod delimited;
mod encodings;
mod fuzz;
mod fuzz_findings;
mod libreoffice;
mod mishaps;
mod outcome;
mod refusals;
mod resaved;
mod retyping;
mod saving;
mod workbooks;
mod written;
