//! Verifies each subject at most once, and settles what depends on a script's other subjects.
//!
//! A shard looks at those even if they are another shard's, so that its verdicts are those of a single job.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use loiter_verify::{Property, Subject, Verdict};

use super::cache::Cache;
use super::proof::{Entry, Proof, Wishes};
use crate::progress::Meter;

pub struct Prover<'a> {
    subjects: &'a [Subject<'a>],
    wishes: Wishes<'a>,
    cache: Option<Cache<'a>>,
    proofs: Vec<Option<Proof>>,
    /// By a script's name and checksum, the subjects that have it.
    having: HashMap<(String, u32), Vec<usize>>,
}

impl<'a> Prover<'a> {
    pub fn new(
        subjects: &'a [Subject<'a>],
        wishes: Wishes<'a>,
        cache: Option<&'a Path>,
    ) -> io::Result<Self> {
        let mut having = HashMap::<_, Vec<_>>::new();
        for (number, subject) in subjects.iter().enumerate() {
            for script in subject.scripts() {
                having
                    .entry((subject.production().name(script.name).into(), script.checksum))
                    .or_default()
                    .push(number);
            }
        }
        let cache = cache.map(|folder| Cache::open(folder, wishes)).transpose()?;
        Ok(Self { subjects, wishes, cache, proofs: vec![None; subjects.len()], having })
    }

    /// A subject's proof, in the light of the others.
    pub fn conclusion(&mut self, subject: usize) -> io::Result<Proof> {
        let mut proof = self.proof(subject)?.clone();
        for mut entry in std::mem::take(&mut proof.entries) {
            if entry.property == Property::Possible && entry.verdict != Verdict::Holds {
                self.seek_elsewhere(&mut entry)?;
            }
            if entry.property != Property::Starts || self.is_worth_telling(subject, &entry)? {
                proof.entries.push(entry);
            }
        }
        Ok(proof)
    }

    fn proof(&mut self, number: usize) -> io::Result<&Proof> {
        let (subject, wishes) = (&self.subjects[number], self.wishes);
        let prove = || {
            let title = subject
                .location()
                .map_or_else(|| subject.production().name(subject.scripts()[0].name), Into::into);
            let meter = Meter::counting(&title);
            let report = subject.verify(&wishes.bounds, &mut |progress| {
                meter
                    .tell(|| format!("{} states, {} to look at", progress.states, progress.waiting))
            })?;
            drop(meter);
            Proof::of(subject, &report, wishes)
        };
        let proof = match (self.proofs[number].take(), &mut self.cache) {
            (Some(known), _) => known,
            (None, Some(cache)) => cache.get_or(subject, prove)?,
            (None, None) => prove()?,
        };
        Ok(self.proofs[number].insert(proof))
    }

    fn others(&self, entry: &Entry) -> Vec<usize> {
        self.having.get(&(entry.script.clone(), entry.checksum)).cloned().unwrap_or_default()
    }

    /// A `possible` row holds if it does on any stage, and fails only if it does on all.
    fn seek_elsewhere(&mut self, entry: &mut Entry) -> io::Result<()> {
        for other in self.others(entry) {
            let proof = self.proof(other)?;
            let Some(twin) =
                proof.entries.iter().find(|it| it.is_about(entry) && it.cell == entry.cell)
            else {
                continue;
            };
            if twin.verdict == Verdict::Holds {
                (entry.verdict, entry.method, entry.reason) = (Verdict::Holds, twin.method, None);
                entry.sentences =
                    vec![format!("It comes true with another cast, at {}.", proof.title)];
                entry
                    .fields
                    .extend(twin.fields.get("trace").map(|it| ("trace".into(), it.clone())));
                entry.run.clone_from(&twin.run);
                break;
            } else if (entry.verdict, twin.verdict) == (Verdict::Fails, Verdict::Unknown) {
                (entry.verdict, entry.method, entry.reason) =
                    (Verdict::Unknown, None, twin.reason.clone());
            }
        }
        Ok(())
    }

    /// That a script does not start is said once, and not at all if it merely starts somewhere else.
    fn is_worth_telling(&mut self, subject: usize, entry: &Entry) -> io::Result<bool> {
        for other in self
            .others(entry)
            .into_iter()
            .filter(|&it| it < subject || entry.verdict == Verdict::Unknown)
        {
            let theirs = self
                .proof(other)?
                .entries
                .iter()
                .find(|it| it.is_about(entry))
                .map(|it| it.verdict);
            if (other < subject && theirs == Some(entry.verdict))
                || (theirs.is_none() && entry.verdict == Verdict::Unknown)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
