//! From a name to the other places where it means the same.

use std::collections::BTreeSet;
use std::path::Path;

use super::extent::{Extent, Point};
use super::file::{File, Script};
use super::mentions::{Kind, Mention, Usage};
use super::workspace::Workspace;
use crate::table::{Column, Declaration, Record, Table};

/// A rule, a role or a declared name, for the outline of a file.
pub struct Section {
    /// Never empty.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// All of its record.
    pub whole: Extent,
    /// The part that names it.
    pub title: Extent,
}

#[derive(Clone, Copy)]
pub(super) struct Occurrence<'a> {
    pub script: &'a Script,
    pub mention: &'a Mention,
}

/// Scripts that are merged with each other, and so share their names.
pub(super) struct Scope<'a> {
    pub scripts: Vec<&'a Script>,
    counters: BTreeSet<&'a str>,
}

/// The name under the cursor.
pub(super) struct Subject<'a> {
    pub here: Occurrence<'a>,
    pub kind: Kind,
    /// By file and place.
    pub occurrences: Vec<Occurrence<'a>>,
}

impl<'a> Occurrence<'a> {
    pub fn at(file: &'a File, point: Point) -> Option<Self> {
        let script = file.scripts.first()?;
        Some(Self {
            script,
            mention: &script.mentions[file.source.mention_at(&script.mentions, point)?],
        })
    }

    pub fn all_in(script: &'a Script) -> impl Iterator<Item = Self> {
        script.mentions.iter().map(move |mention| Self { script, mention })
    }

    pub fn record(self) -> Option<&'a Record> {
        self.script.document.entries[self.mention.entry].record()
    }

    /// The kind of declaration that introduces the name here, if one does.
    pub fn declared_as(self) -> Option<Declaration> {
        let (kind, _) = self.record()?.declaration()?;
        (self.mention.usage == Usage::Declares).then_some(kind)
    }

    fn outlives_its_scene(self) -> bool {
        use Declaration::{Actor, Goal, Liking, Location, Maintain, Need, World};
        matches!(
            self.declared_as(),
            Some(Location | Actor | World | Goal | Maintain | Liking | Need)
        )
    }
}

impl<'a> Scope<'a> {
    pub fn new(scripts: Vec<&'a Script>) -> Self {
        let mentions = scripts.iter().flat_map(|script| &script.mentions);
        let counters = mentions.filter(|it| it.kind == Kind::Fact && it.is_assigned);
        Self { counters: counters.map(|mention| mention.name.as_str()).collect(), scripts }
    }

    pub fn kind_of(&self, mention: &Mention) -> Kind {
        match mention.kind {
            Kind::Fact | Kind::Symbol if self.counters.contains(&*mention.name) => Kind::Counter,
            kind => kind,
        }
    }

    pub fn occurrences(&self) -> impl Iterator<Item = Occurrence<'a>> {
        self.scripts.iter().flat_map(|script| Occurrence::all_in(script))
    }

    fn occurrences_of(&self, kind: Kind, name: &str) -> Vec<Occurrence<'a>> {
        let is_meant = |mention: &Mention| mention.name == name && self.kind_of(mention) == kind;
        self.occurrences().filter(|it| is_meant(it.mention)).collect()
    }
}

impl Workspace {
    /// Every place that has the name at `point`, and what each does with it.
    pub fn references(&self, file: &Path, point: Point) -> Vec<(Extent, Usage)> {
        let all = self.subject(file, point).into_iter().flat_map(|subject| subject.occurrences);
        all.map(|it| (self.locate(&it.mention.spot), it.mention.usage)).collect()
    }

    /// Where the name at `point` is declared. Failing that, where a fact is raised, a state has its
    /// first rule, or a variable gets its value.
    pub fn definitions(&self, file: &Path, point: Point) -> Vec<Extent> {
        let Some(Subject { here, kind, mut occurrences }) = self.subject(file, point) else {
            return Vec::new();
        };
        let (usages, most): (&[Usage], usize) = match kind {
            Kind::Script => return self.included_by(here).into_iter().collect(),
            Kind::State => (&[Usage::Reads, Usage::Writes], 1),
            Kind::Variable => (&[Usage::Reads], 1),
            Kind::Fact | Kind::Counter => (&[Usage::Declares, Usage::Writes], usize::MAX),
            _ => (&[Usage::Declares], usize::MAX),
        };
        // A script that merely shares the name declares it for itself.
        let merged = self.with_merged(vec![here.script]);
        let rank =
            |it: &Occurrence| merged.iter().position(|script| std::ptr::eq(*script, it.script));
        occurrences.retain(|it| rank(it).is_some() || here.mention.is_of_another_place());
        let telling: &[Column] = match kind {
            Kind::State => &[Column::State],
            Kind::Variable => &[Column::Task, Column::Precondition, Column::Group],
            _ => &[],
        };
        occurrences.sort_by_key(|it| (!telling.contains(&it.mention.column), rank(it)));
        let usage =
            usages.iter().find(|&&usage| occurrences.iter().any(|it| it.mention.usage == usage));
        let chosen = occurrences.iter().filter(|it| Some(&it.mention.usage) == usage);
        chosen.take(most).map(|it| self.locate(&it.mention.spot)).collect()
    }

    /// The rules, roles and declared names of a file, in order.
    pub fn outline(&self, file: &Path) -> Vec<Section> {
        let mut sections = Vec::new();
        for script in self.files.get(file).into_iter().flat_map(|file| &file.scripts) {
            let scope = Scope::new(vec![script]);
            let declared = scope.occurrences().filter(|it| it.mention.usage == Usage::Declares);
            sections.extend(declared.filter_map(|it| {
                Some(Section {
                    name: it.mention.spelling().to_owned(),
                    kind: scope.kind_of(it.mention),
                    whole: self.extent_of(it.record()?),
                    title: self.locate(&it.mention.spot),
                })
            }));
            for rule in script.document.records().filter(|record| record.table == Table::Rules) {
                let title = rule.get(Column::Rule).unwrap_or(&rule.anchor);
                let (name, whole) = (title.text.clone(), self.extent_of(rule));
                let title = self.locate(&title.whole());
                sections.push(Section { name, kind: Kind::Rule, whole, title });
            }
        }
        sections.sort_by_key(|section| section.title.start);
        sections
    }

    pub(super) fn subject(&self, file: &Path, point: Point) -> Option<Subject<'_>> {
        let here = Occurrence::at(self.files.get(file)?, point)?;
        let scope = Scope::new(self.with_merged(vec![here.script]));
        let (kind, name) = (scope.kind_of(here.mention), here.mention.name.as_str());
        let mut occurrences = scope.occurrences_of(kind, name);
        if kind == Kind::Variable {
            occurrences.retain(|it| std::ptr::eq(it.script, here.script));
            // A group's variable is shared by all the lines below it.
            let first = *occurrences.iter().find(|it| here.mention.sees(it.mention))?;
            occurrences.retain(|it| it.mention.sees(first.mention));
        } else if matches!(kind, Kind::Offer | Kind::Role) {
            // Routines name the offers and the roles of places that they do not include.
            let is_near =
                |it: &Occurrence| scope.scripts.iter().any(|own| std::ptr::eq(*own, it.script));
            occurrences = Scope::new(self.scripts().collect()).occurrences_of(kind, name);
            occurrences.retain(|it| {
                is_near(it)
                    || it.mention.is_of_another_place()
                    || here.mention.is_of_another_place()
            });
        } else if occurrences.iter().any(|it| it.outlives_its_scene()) {
            let declares_it = |script: &&Script| {
                Occurrence::all_in(script)
                    .any(|it| it.mention.name == name && it.outlives_its_scene())
            };
            let sharers = self.with_merged(self.scripts().filter(declares_it).collect());
            occurrences = Scope::new(sharers).occurrences_of(kind, name);
        }
        occurrences.sort_by_key(|it| &it.script.document.origin);
        Some(Subject { here, kind, occurrences })
    }

    pub(super) fn target_of<'a>(&'a self, include: Occurrence<'a>) -> Option<&'a Script> {
        let rows = include.script.mentions.iter().filter(|row| row.kind == Kind::Script);
        let mut targets = rows.zip(&include.script.includes);
        self.script(targets.find(|(row, _)| row.entry == include.mention.entry)?.1.as_ref()?)
    }

    fn included_by(&self, include: Occurrence) -> Option<Extent> {
        let file = self.target_of(include)?.document.origin.path.clone();
        Some(Extent { file, start: Point::default(), end: Point::default() })
    }

    fn extent_of(&self, record: &Record) -> Extent {
        let cells = record.cells.iter().map(|(_, cell)| self.locate(&cell.whole()));
        cells.fold(self.locate(&record.anchor.whole()), |all, cell| Extent {
            start: all.start.min(cell.start),
            end: all.end.max(cell.end),
            ..all
        })
    }
}
