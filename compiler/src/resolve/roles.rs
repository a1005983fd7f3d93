//! Resolves the table of roles.

use std::sync::Arc;

use loiter_runtime::limits;

use super::plain_cells::{bad_value, yes_or_no};
use super::values::Setting;
use super::variables::Variables;
use super::{Merged, Outcome, Resolver, Stop, over_limit};
use crate::cell::{Cell, Spot};
use crate::diagnostic::{Code, Diagnostic, listed};
use crate::ir::Role;
use crate::names::Word;
use crate::syntax::{ExprKind, parse_value};
use crate::table::{Column, Record, Table};

const REJOIN_SECONDS: f64 = 60.0;

impl Resolver<'_> {
    pub(super) fn declare_roles(&mut self, merged: &Merged) {
        let records = merged.by_precedence.iter().flat_map(|document| document.records());
        let mut written = records.filter(|record| record.table == Table::Roles).peekable();
        if written.peek().is_none() {
            let spot = merged.by_precedence[0].origin.whole();
            let name = self.names.intern("any", &spot);
            let role = Role { max: None, ..self.blank_role(name, spot) };
            self.roles.push(role);
        }
        for record in written {
            let added = self.role(record).and_then(|role| self.add_role(role));
            self.incomplete |= self.recover(added).is_none();
        }
    }

    pub(super) fn role_index(&self, name: Word, spot: &Spot) -> Outcome<usize> {
        self.roles.iter().position(|role| role.name == name).ok_or_else(|| {
            self.undeclared(|| {
                let (name, known) = (self.names.spelling(name), self.roles.iter().map(|role| self.names.spelling(role.name)));
                let hint = match &self.roles[..] {
                    [only] if only.spot.cell.row == 0 => "This script has no table of roles. Add one, with the columns `ROLE`, `MIN` and `MAX`.".to_owned(),
                    _ => format!("This script has {}.", listed(known.clone())),
                };
                Diagnostic::new(Code::UnknownRole, spot.clone(), format!("there is no role `{name}`")).suggest(name, known).or_hint(hint)
            })
        })
    }

    fn add_role(&mut self, role: Role) -> Outcome<()> {
        if let Some(winner) = self.roles.iter().find(|other| other.name == role.name) {
            if winner.spot.cell.origin != role.spot.cell.origin {
                return Ok(());
            }
            let message = format!("the role `{}` is given twice", role.spot.text());
            return Err(Diagnostic::new(Code::Duplicate, role.spot, message)
                .also(winner.spot.clone(), "the first")
                .into());
        }
        if self.roles.len() == limits::ROLES {
            return Err(over_limit(role.spot, limits::ROLES, "roles in this script").into());
        }
        if self.roles.iter().chain([&role]).map(|role| usize::from(role.min)).sum::<usize>()
            > limits::SCENE_ACTORS
        {
            return Err(over_limit(
                role.spot,
                limits::SCENE_ACTORS,
                "actors needed for this scene",
            )
            .into());
        }
        self.roles.push(role);
        Ok(())
    }

    fn blank_role(&mut self, name: Word, spot: Spot) -> Role {
        let start = self.names.intern("default", &spot);
        Role {
            name,
            start_spot: spot.clone(),
            spot,
            min: 1,
            max: Some(1),
            tags: Vec::new(),
            start,
            join: true,
            rejoin: REJOIN_SECONDS,
        }
    }

    fn role(&mut self, record: &Record) -> Outcome<Role> {
        let name = match record.get(Column::Role) {
            Some(cell) => self.one_name(cell).map(|name| (name, cell.whole())),
            None if record.damaged => Err(Stop::Quietly),
            None => Err(bad_value(record.anchor.whole(), "this role has no name")
                .hint("Put one under `ROLE`.")
                .into()),
        };
        let min = self.optional(record, Column::Min, Self::headcount).unwrap_or(1);
        let max = self.optional(record, Column::Max, |resolver, cell| resolver.maximum(cell, min));
        let tags = self.optional(record, Column::Tags, Self::tags).unwrap_or_default();
        let start = self.optional(record, Column::Start, Self::one_state);
        let join = self.optional(record, Column::Join, |_, cell| Ok(yes_or_no(cell)?));
        let rejoin = self.optional(record, Column::Rejoin, Self::seconds);
        let blank = name.map(|(name, spot)| self.blank_role(name, spot))?;
        Ok(Role {
            min,
            max: max.unwrap_or(Some(min.max(1))),
            tags,
            start: start.unwrap_or(blank.start),
            start_spot: record.get(Column::Start).map_or(blank.start_spot.clone(), Cell::whole),
            join: join.unwrap_or(blank.join),
            rejoin: rejoin.unwrap_or(blank.rejoin),
            ..blank
        })
    }

    fn headcount(&mut self, cell: &Arc<Cell>) -> Outcome<u16> {
        let count = self.amount(cell, &parse_value(cell)?)?;
        if count < 0.0 || count.fract() != 0.0 {
            return Err(
                bad_value(cell.whole(), "a number of actors is a whole number, from 0 up").into()
            );
        }
        if count > limits::SCENE_ACTORS as f64 {
            return Err(
                over_limit(cell.whole(), limits::SCENE_ACTORS, "actors in this role").into()
            );
        }
        Ok(count as u16)
    }

    fn maximum(&mut self, cell: &Arc<Cell>, min: u16) -> Outcome<Option<u16>> {
        let value = parse_value(cell)?;
        match self.name(cell, &value) {
            Ok(name) if self.is_any(name) => return Ok(None),
            Ok(_) => return Err(bad_value(cell.whole(), "`MAX` is a number, or `any`").into()),
            Err(_) => {}
        }
        let max = self.headcount(cell)?;
        if max < min {
            let message = format!("`MAX` is {max}, but `MIN` is {min}");
            return Err(bad_value(cell.whole(), message)
                .hint("The scene could never start. A blank `MIN` is 1.")
                .into());
        }
        Ok(Some(max))
    }

    fn tags(&mut self, cell: &Arc<Cell>) -> Outcome<Vec<(Word, bool)>> {
        self.lowering(cell, Setting::Constant, &mut Variables::default()).each(
            limits::LIST_ENTRIES,
            |lowering, item| {
                let (tag, wanted) = if let ExprKind::Not(tag) = &item.head.kind {
                    (&**tag, false)
                } else {
                    (&item.head, true)
                };
                if item.assignment.is_some() {
                    return Err(bad_value(cell.spot(item.span()), "a tag is just a name").into());
                }
                Ok((lowering.resolver.name(cell, tag)?, wanted))
            },
        )
    }
}
