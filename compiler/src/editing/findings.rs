//! The compiler's errors and warnings, at their places in an editor's text.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::extent::Extent;
use super::mentions::Kind;
use super::workspace::Workspace;
use crate::check::has_visitors;
use crate::compile::Compiler;
use crate::diagnostic::{Code, Diagnostic, Severity};

/// An error or a warning.
pub struct Finding {
    /// What to underline.
    pub extent: Extent,
    /// Its kind.
    pub code: Code,
    /// What is wrong, and then each hint on a line of its own.
    pub message: String,
    /// Other places that play a part.
    pub related: Vec<(Extent, String)>,
}

impl Workspace {
    /// Compiles each open file together with all that is tied to it by includes.
    pub fn findings(&self) -> Vec<Finding> {
        let (mut findings, mut done) = (Vec::new(), BTreeSet::new());
        let has_visitors = self.scripts().any(|script| has_visitors(&script.document));
        for open in self.buffers.keys() {
            if done.contains(open) {
                continue;
            }
            let family = self.family(open);
            let add = |compiler: Compiler, &path: &&PathBuf| match self.buffers.get(path) {
                Some(content) => compiler.source(path, content.clone()),
                None => compiler.path(path),
            };
            let build = family
                .iter()
                .fold(Compiler::new().encoding(self.encoding).part(has_visitors), add)
                .compile();
            findings.extend(build.diagnostics().iter().map(|found| self.finding(found)));
            done.extend(family);
        }
        let echoes: Vec<_> =
            self.buffers.keys().flat_map(|open| self.echoes(open, &findings)).collect();
        findings.extend(echoes);
        findings
    }

    fn finding(&self, diagnostic: &Diagnostic) -> Finding {
        let place = diagnostic.place();
        let sheet = place.sheet().map(|sheet| format!("{sheet}!")).unwrap_or_default();
        let cell = place.cell().map(|cell| format!("{sheet}{cell}: ")).unwrap_or_default();
        let message = cell + diagnostic.message();
        let related = diagnostic.related().map(|(at, note)| (self.locate(at.0), note.to_owned()));
        Finding {
            extent: self.locate(&diagnostic.spot),
            code: diagnostic.code(),
            message: diagnostic.hints().fold(message, |text, hint| text + "\n" + hint),
            related: related.collect(),
        }
    }

    /// An error in a file that is not open would go unseen, so the `include` row tells of the first.
    fn echoes(&self, open: &Path, findings: &[Finding]) -> Vec<Finding> {
        let scripts = self.files.get(open).into_iter().flat_map(|file| &file.scripts);
        let rows = scripts.flat_map(|script| {
            script.mentions.iter().filter(|row| row.kind == Kind::Script).zip(&script.includes)
        });
        let echoes = rows.filter_map(|(row, target)| {
            let included = self.with_included(vec![self.script(target.as_ref()?)?]);
            let error = findings.iter().find(|Finding { code, extent, .. }| {
                code.severity() == Severity::Error
                    && !self.buffers.contains_key(&extent.file)
                    && included.iter().any(|script| script.document.origin.path == extent.file)
            })?;
            let name = error.extent.file.file_name()?.display();
            Some(Finding {
                extent: self.locate(&row.spot),
                code: error.code,
                message: format!("in {name}: {}", error.message),
                related: vec![(error.extent.clone(), "the error".to_owned())],
            })
        });
        echoes.collect()
    }
}
