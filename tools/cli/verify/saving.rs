//! Writes the runs of `verify --save` as stages.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use super::proof::Entry;
use super::telling::quoted;
use crate::output::{self, Kind};

pub struct Saver<'a> {
    folder: &'a Path,
    /// Whether this call made it. If so, it is removed again unless a run is saved.
    is_new: bool,
    /// How many files of this call begin with each name.
    counts: HashMap<String, usize>,
}

impl<'a> Saver<'a> {
    /// The folder must be there from the start, since a run names its scripts as they are seen from it.
    pub fn new(folder: &'a Path) -> io::Result<Self> {
        let is_new = !folder.exists();
        output::make_folder(folder)?;
        Ok(Self { folder, is_new, counts: HashMap::new() })
    }

    /// Notes the file in the entry, if that has a run.
    pub fn save(&mut self, entry: &mut Entry) -> io::Result<()> {
        let Some(run) = entry.run.take() else { return Ok(()) };
        let script = entry.script.replace(|letter: char| !letter.is_alphanumeric(), "_");
        let name = format!("{script}-{}", entry.property.as_str());
        let count = self.counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        let number = if *count > 1 { format!("-{count}") } else { String::new() };
        let path = self.folder.join(format!("{name}{number}.replay.toml"));
        output::write(&[(&path, Kind::Witness, run.as_bytes())])?;
        let file = path.to_string_lossy();
        entry.advice = Some(format!("Replay it with: loiter run {}", quoted(&file)));
        entry.fields.insert("replay".into(), file.into());
        Ok(())
    }
}

impl Drop for Saver<'_> {
    fn drop(&mut self) {
        if self.is_new && self.counts.is_empty() {
            _ = std::fs::remove_dir(self.folder);
        }
    }
}
