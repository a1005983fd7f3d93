//! What a run that `loiter verify` saved is there to show.

use toml::{Table, toml};

/// A stage's `[[finding]]`. It makes no difference to how the stage plays.
#[derive(Clone)]
pub struct Finding {
    /// The property, and what is wrong with it.
    pub says: String,
    /// Who is stuck, if anyone.
    pub actor: Option<String>,
    /// The place of the rule or the row to blame, as messages name it.
    pub cell: Option<String>,
}

impl Finding {
    /// As it is appended to a stage file.
    pub fn text(&self) -> String {
        let mut table: Table = toml! { says = (&*self.says) };
        let known = [("actor", &self.actor), ("cell", &self.cell)].into_iter();
        table.extend(known.filter_map(|(key, text)| Some((key.into(), text.clone()?.into()))));
        format!("\n[[finding]]\n{table}")
    }
}
