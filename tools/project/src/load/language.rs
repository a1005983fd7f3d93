//! Loads a translation, to be seen in play.

use std::path::Path;
use std::sync::Arc;

use loiter_compiler::Compiler;
use loiter_compiler::tooling::{Strings, StringsFormat, counted, is_script};
use loiter_runtime::Language;

use super::{Loaded, Loader};
use crate::production::Production;

impl Loaded<Production> {
    /// Has its texts shown in the language of a file, which is one for the game or one for translators.
    pub fn translate(&mut self, file: &Path) {
        let Some(production) = &mut self.content else { return };
        let mut language = load_language(file, production);
        production.stage.language = language.content.take();
        if production.stage.language.is_none() {
            self.content = None;
        }
        self.diagnostics.append(&mut language.diagnostics);
        self.remarks.append(&mut language.remarks);
        self.files.append(&mut language.files);
    }
}

/// A translator's file needs the sources of the production's scripts.
pub fn load_language(file: &Path, production: &Production) -> Loaded<Arc<Language>> {
    Loaded::by(|loader| {
        let is_for_translators = StringsFormat::of(file).is_some() || Strings::recognises(file);
        let bytes = if is_for_translators {
            loader.translations(file, production)?
        } else {
            loader.bytes(file)?
        };
        Language::load(&bytes)
            .map_or_else(|why| loader.refuse(file, why.to_string()), |it| Some(it.into()))
    })
}

impl Loader {
    /// The language file that `loiter strings` would make.
    fn translations(&mut self, file: &Path, production: &Production) -> Option<Vec<u8>> {
        let stage = &production.stage;
        self.files.push(file.to_owned());
        if stage.sources.is_empty()
            || !stage.sources.iter().all(|path| is_script(path) || path.is_dir())
        {
            return self.refuse(file, "a translator's file needs the scripts' sources; give the file that `loiter strings --language` makes of it");
        }
        let build = stage
            .sources
            .iter()
            .fold(Compiler::new().encoding(stage.encoding), Compiler::path)
            .compile();
        let mut strings = Strings::new(build.lines());
        strings.take_language_from(file);
        strings.merge(file, stage.encoding).map_err(|error| self.diagnostics.push(error)).ok()?;
        strings.update();
        if strings.needs_language().is_some() {
            return self.refuse(file, "it has plurals, but nothing says which language it is in; name it, say, cs.strings.csv");
        }
        let held_back = strings.tally().changed + strings.tally().marked;
        if held_back > 0 {
            self.remarks.push(format!(
                "{} holds back {} under `STATUS`, as it would from the game",
                file.display(),
                counted(held_back, "translation")
            ));
        }
        Some(strings.language())
    }
}
