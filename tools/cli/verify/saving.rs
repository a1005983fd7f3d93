//! Writes the runs of `verify --save` as stages.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use loiter_project::Production;
use loiter_verify::Finding;

use crate::output::{self, Kind};
use crate::report;

pub struct Saver<'a> {
    folder: &'a Path,
    /// How many files of this call begin with each name.
    counts: HashMap<String, usize>,
}

impl<'a> Saver<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, counts: HashMap::new() }
    }

    /// Gives the file, if the finding has a run that can be written.
    pub fn save(
        &mut self,
        production: &Production,
        finding: &Finding,
    ) -> io::Result<Option<PathBuf>> {
        let (Some(witness), folder) = (&finding.witness, self.folder) else { return Ok(None) };
        let Some(script) = production.symbols.name(finding.script) else {
            report::remark(
                "The run is not saved, because its file needs the names in the build's .sym file.",
            );
            return Ok(None);
        };
        let script = script.replace(|letter: char| !letter.is_alphanumeric(), "_");
        let name = format!("{script}-{}", finding.property.as_str());
        let count = self.counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        let number = if *count > 1 { format!("-{count}") } else { String::new() };
        let path = folder.join(format!("{name}{number}.replay.toml"));
        std::fs::create_dir_all(folder).map_err(|error| {
            io::Error::other(format!("the folder {} cannot be made: {error}", folder.display()))
        })?;
        output::write(&[(
            &path,
            Kind::Witness,
            witness.production.witness_file(folder).as_bytes(),
        )])?;
        Ok(Some(path))
    }
}
