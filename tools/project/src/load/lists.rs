//! Opens the sheets of people and places that a stage names.

use loiter_compiler::Code;
use loiter_compiler::tooling::{List, is_stage_sheet};

use super::Loader;
use crate::file::{Mistake, Source, StageFile, Text};
use crate::read::MOST_DIAGNOSTICS;
use crate::scripts::Scripts;
use crate::sheets::{Listed, add_rows};

impl Loader {
    /// Their rows come after the stage's own entries.
    pub(super) fn add_lists(
        &mut self,
        source: &mut Source,
        file: &mut StageFile,
        scripts: &Scripts,
    ) -> Option<()> {
        let places = std::mem::take(&mut file.places).into_iter().map(|it| (Listed::Places, it));
        let people = std::mem::take(&mut file.people).into_iter().map(|it| (Listed::People, it));
        let before = self.diagnostics.len();
        for (listed, name) in places.chain(people) {
            if let Some(list) = self.list(source, listed, &name) {
                let mistakes = add_rows(&list, listed, scripts, source, file);
                let told = mistakes.into_iter().take(MOST_DIAGNOSTICS);
                self.diagnostics.extend(told.map(|it| source.diagnostic(Code::BadStage, it)));
            }
        }
        (self.diagnostics.len() == before).then_some(())
    }

    fn list(&mut self, source: &Source, listed: Listed, name: &Text) -> Option<List> {
        let (path, title) = (source.beside(name.get_ref()), listed.title());
        if !is_stage_sheet(&path) {
            let message = "a stage's sheet has a name that ends in `.stage.csv`, `.stage.tsv`, `.stage.xlsx`, `.stage.xls` or `.stage.ods`";
            let hint = format!(
                "Otherwise it would be taken for a script. Name it, say, `{title}.stage.csv`."
            );
            let mistake = Mistake::at(name.span(), message).hint(hint);
            self.diagnostics.push(source.diagnostic(Code::BadStage, mistake));
            return None;
        }
        let list = List::read(&path, &self.stage_bytes(&path)?, title, self.encoding);
        list.map_err(|errors| self.diagnostics.extend(errors.into_iter().take(MOST_DIAGNOSTICS)))
            .ok()
    }
}
