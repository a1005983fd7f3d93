//! Gives a name another spelling wherever it means the same, with the rows that keep old saves whole.

use std::collections::BTreeMap;
use std::path::Path;

use super::extent::{Extent, Point};
use super::mentions::Kind;
use super::navigation::{Scope, Subject};
use super::workspace::Workspace;
use crate::spelling::folded;
use crate::syntax::{TokenKind, tokens};

/// The states that the language itself knows by name.
const OWN_STATES: [&str; 3] = ["default", "closing", "any"];

/// What to write, and where.
pub struct Renaming {
    /// Each place that gets the new name.
    pub names: Vec<Extent>,
    /// For each file, the place and the text of its row of `renamed`.
    pub rows: Vec<(Extent, String)>,
}

impl Workspace {
    /// The name at `point` without its `$`, or why it cannot be renamed.
    pub fn renamable(&self, file: &Path, point: Point) -> Result<Extent, String> {
        let Subject { here, .. } = self.subject_to_rename(file, point)?;
        Ok(self.locate(&here.mention.bare_spot()))
    }

    /// All the edits that give the name at `point` a new one, or why it cannot have that.
    pub fn rename(&self, file: &Path, point: Point, new: &str) -> Result<Renaming, String> {
        let Subject { here, kind, occurrences } = self.subject_to_rename(file, point)?;
        let (old, new) = (here.mention.spelling(), new.trim().trim_start_matches('$'));
        if !matches!(tokens(new).first(), Some(name) if name.kind == TokenKind::Name && name.span == (0..new.len()).into())
        {
            return Err(
                "A name starts with a letter, and goes on with letters, digits and `_`.".into()
            );
        } else if new.starts_with(char::is_uppercase) != old.starts_with(char::is_uppercase)
            && matches!(kind, Kind::Variable | Kind::Symbol)
        {
            return Err("A variable begins with a capital, and a plain word does not.".into());
        }
        let scope = Scope::new(self.with_merged(occurrences.iter().map(|it| it.script).collect()));
        let shares_names = |other: Kind| {
            other == kind || [other, kind].iter().all(|it| matches!(it, Kind::Fact | Kind::Counter))
        };
        let is_another = folded(new) != here.mention.name;
        let mut rivals = scope
            .occurrences()
            .filter(|it| it.mention.name == folded(new) && shares_names(scope.kind_of(it.mention)));
        let is_taken = rivals.any(|it| {
            kind != Kind::Variable
                || (std::ptr::eq(it.script, here.script)
                    && occurrences
                        .iter()
                        .any(|own| own.mention.sees(it.mention) || it.mention.sees(own.mention)))
        });
        if is_another && (is_taken || (kind == Kind::State && OWN_STATES.contains(&&*folded(new))))
        {
            return Err(format!("`{new}` is in use already."));
        }
        let names: Vec<Extent> =
            occurrences.iter().map(|it| self.locate(&it.mention.bare_spot())).collect();
        let is_saved =
            matches!(kind, Kind::Fact | Kind::Counter | Kind::State | Kind::Role | Kind::Task);
        // A visit names a role of another script, which is where the row belongs.
        let homes = occurrences
            .iter()
            .zip(&names)
            .filter(|(it, _)| is_saved && is_another && !it.mention.is_of_another_place());
        let homes: BTreeMap<_, _> =
            homes.filter_map(|(_, name)| self.files.get_key_value(&name.file)).collect();
        let rows = homes
            .into_values()
            .map(|file| file.source.new_declaration("renamed", &format!("{old} to {new}")));
        Ok(Renaming { rows: rows.collect(), names })
    }

    fn subject_to_rename(&self, file: &Path, point: Point) -> Result<Subject<'_>, String> {
        use Kind::{BuiltIn, Declaration, Emotion, Key, Mood, Rule, Script, State, Warning};
        let subject = self.subject(file, point).ok_or("There is no name here.")?;
        let is_an_own_state =
            subject.kind == State && OWN_STATES.contains(&&*subject.here.mention.name);
        if subject.kind == Script {
            return Err(
                "A script has the name of its file. Rename that, and declare `renamed` in it."
                    .into(),
            );
        } else if is_an_own_state
            || matches!(subject.kind, BuiltIn | Declaration | Emotion | Key | Mood | Rule | Warning)
        {
            return Err("This is a word of the language itself.".into());
        }
        let mut origins = subject.occurrences.iter().map(|it| &it.script.document.origin);
        match origins.find(|origin| origin.sheet.is_some()) {
            Some(origin) => Err(format!(
                "It is also used in {}, which only a spreadsheet program can edit.",
                origin.path.display()
            )),
            None => Ok(subject),
        }
    }
}
