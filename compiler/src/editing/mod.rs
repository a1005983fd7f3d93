//! What an editor needs to know about scripts that are being typed. Not part of the public API.
//!
//! Names are found from the tokens of each cell and not from its syntax tree, so a mistake hides none.

mod completion;
mod excerpts;
mod extent;
mod file;
mod findings;
mod hover;
mod mentions;
mod navigation;
mod renaming;
mod source;
mod survey;
mod workspace;

pub use completion::{Completion, Suggestion};
pub use excerpts::Excerpts;
pub use extent::{Extent, Point, canonical};
pub use findings::Finding;
pub use hover::without_markdown;
pub use mentions::{Kind, Usage};
pub use navigation::Section;
pub use renaming::Renaming;
pub use workspace::Workspace;
