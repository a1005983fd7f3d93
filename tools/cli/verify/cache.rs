//! Keeps proofs in a folder, each under a hash of all that it depends on.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::Path;

use loiter_project::Production;
use loiter_verify::Subject;

use super::proof::{Proof, Wishes};
use crate::output;

/// Two hashes of the same bytes, which together are too long to be equal by chance.
#[derive(Clone)]
struct Digest([DefaultHasher; 2]);

pub struct Cache<'a> {
    folder: &'a Path,
    /// Of this very program, and of its options.
    common: Digest,
    /// By the address of a production. `None` if not all its inputs are known.
    stages: HashMap<*const Production, Option<Digest>>,
}

impl<'a> Cache<'a> {
    pub fn open(folder: &'a Path, wishes: Wishes) -> io::Result<Self> {
        output::make_folder(folder)?;
        let mut common = Digest([DefaultHasher::new(), DefaultHasher::new()]);
        common.0[1].write_u8(1);
        common.add((
            std::fs::read(std::env::current_exe()?)?,
            std::env::current_dir()?,
            format!("{wishes:?}"),
        ));
        Ok(Self { folder, common, stages: HashMap::new() })
    }

    pub fn get_or(
        &mut self,
        subject: &Subject,
        prove: impl FnOnce() -> io::Result<Proof>,
    ) -> io::Result<Proof> {
        let production = subject.production();
        let stage = self
            .stages
            .entry(production)
            .or_insert_with(|| self.common.clone().with_stage(production));
        let Some(mut digest) = stage.clone() else { return prove() };
        digest.add((
            subject.location(),
            subject.scripts().iter().map(|it| it.name).collect::<Vec<_>>(),
        ));
        let path = self.folder.join(format!(
            "{:016x}{:016x}.json",
            digest.0[0].finish(),
            digest.0[1].finish()
        ));
        // A file that cannot be read is as good as none.
        if let Some(proof) =
            std::fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok())
        {
            return Ok(proof);
        }
        let (proof, mut file) = (prove()?, tempfile::NamedTempFile::new_in(self.folder)?);
        file.write_all(&serde_json::to_vec(&proof)?)?;
        file.persist(path)?;
        Ok(proof)
    }
}

impl Digest {
    fn add(&mut self, item: impl Hash) {
        self.0.iter_mut().for_each(|hasher| item.hash(hasher));
    }

    fn with_stage(mut self, production: &Production) -> Option<Self> {
        let stage = &production.stage;
        (stage.is_improvised || stage.file.is_some()).then_some(())?;
        self.add((stage.notes.fingerprint, &stage.sources, format!("{:?}", stage.encoding)));
        // Even a script that is not played can declare a need, or make an event one that comes by signal.
        for script in production.program.images() {
            self.add(format!("{:?}", (script, production.symbols.script(script.name))));
            // This depends on the stages beside it.
            self.add(stage.notes.unplayable.contains(&script.name));
        }
        Some(self)
    }
}
