//! Resolves the cells that hold just names, a fixed number, or yes or no.

use std::sync::Arc;

use loiter_runtime::bytecode::Terminate;

use super::values::Setting;
use super::variables::Variables;
use super::{Outcome, Resolver};
use crate::cell::{Cell, Spot};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::ir::Constant;
use crate::names::Word;
use crate::spelling::folded;
use crate::syntax::{Expr, ExprKind, parse_value};

/// A spreadsheet shows a boolean cell in its user's language, and saves it so to CSV.
const YES: &str = "yes y true x 1 1.0 ✓ wahr vrai verdadero verdadeiro vero waar sant sand sann tosi prawda \
    pravda igaz adevărat doğru истина істина αληθής αληθές";
const NO: &str = "no n false 0 0.0 falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis \
    fals yanlış ложь хибність ψευδής ψευδές";

impl Resolver<'_> {
    /// A bare name, or a param that holds one.
    pub(super) fn name(&mut self, cell: &Arc<Cell>, expr: &Expr) -> Outcome<Word> {
        let spot = cell.spot(expr.span);
        if let Some(name) = expr.bare_name() {
            let word = self.names.intern(&name.text, &spot);
            self.note_word(word, cell.spot(name.span), false);
            return Ok(word);
        }
        if let ExprKind::Param(param) = &expr.kind
            && let Constant::Symbol(name) = self.param(param, cell)?
        {
            return Ok(name);
        }
        Err(not_a_name(spot).into())
    }

    pub(super) fn name_list(&mut self, cell: &Arc<Cell>) -> Outcome<Vec<(Word, Spot)>> {
        let names = self.lowering(cell, Setting::Constant, &mut Variables::default()).each(
            usize::MAX,
            |lowering, item| {
                let spot = cell.spot(item.span());
                if item.assignment.is_some() {
                    return Err(not_a_name(spot).into());
                }
                Ok((lowering.resolver.name(cell, &item.head)?, spot))
            },
        )?;
        if names.is_empty() { Err(not_a_name(cell.whole()).into()) } else { Ok(names) }
    }

    pub(super) fn one_name(&mut self, cell: &Arc<Cell>) -> Outcome<Word> {
        match &self.name_list(cell)?[..] {
            [_, (_, second), ..] => {
                Err(bad_value(second.clone(), "only one name can stand here").into())
            }
            names => Ok(names[0].0),
        }
    }

    /// A state that an actor is put in.
    pub(super) fn one_state(&mut self, cell: &Arc<Cell>) -> Outcome<Word> {
        let state = self.one_name(cell)?;
        if self.is_any(state) {
            let hint =
                "`any` only says which rules apply. Name one state, or leave the cell blank.";
            return Err(bad_value(cell.whole(), "an actor cannot be in the state `any`")
                .hint(hint)
                .into());
        }
        Ok(state)
    }

    pub(super) fn is_any(&self, name: Word) -> bool {
        self.names.spelling(name).eq_ignore_ascii_case("any")
    }

    pub(super) fn seconds(&mut self, cell: &Arc<Cell>) -> Outcome<f64> {
        let seconds = self.amount(cell, &parse_value(cell)?)?;
        if seconds < 0.0 {
            Err(bad_value(cell.whole(), "a time cannot be negative").into())
        } else {
            Ok(seconds)
        }
    }
}

pub(super) fn yes_or_no(cell: &Arc<Cell>) -> Fallible<bool> {
    let word = folded(&cell.text);
    let is_among = |words: &str| words.split(' ').any(|known| folded(known) == word);
    if is_among(YES) || is_among(NO) {
        return Ok(is_among(YES));
    }
    Err(bad_value(cell.whole(), format!("`{}` is not `yes` or `no`", cell.text)))
}

/// Whether a rule interrupts, and whether it then only pauses the other.
pub(super) fn interrupt(cell: &Arc<Cell>) -> Fallible<(bool, bool)> {
    match (folded(&cell.text).as_str(), yes_or_no(cell)) {
        ("pause", _) => Ok((true, true)),
        (_, Ok(interrupts)) => Ok((interrupts, false)),
        (_, Err(_)) => {
            Err(bad_value(cell.whole(), format!("`{}` is not `yes`, `pause` or `no`", cell.text))
                .suggest(&cell.text, ["yes", "pause", "true"]))
        }
    }
}

pub(super) fn terminate(cell: &Arc<Cell>) -> Fallible<Terminate> {
    match (folded(&cell.text).as_str(), yes_or_no(cell)) {
        ("scene", _) => Ok(Terminate::Scene),
        ("done", _) => Ok(Terminate::TaskDone),
        ("failed", _) => Ok(Terminate::Failed),
        ("self", _) | (_, Ok(true)) => Ok(Terminate::Actor),
        (_, Ok(false)) => Ok(Terminate::No),
        (_, Err(_)) => {
            Err(bad_value(cell.whole(), format!("`{}` is not `yes`, `scene`, `done`, `failed` or `no`", cell.text))
                .suggest(&cell.text, ["yes", "scene", "done", "failed", "true", "self"])
                .or_hint("`yes` makes the actor leave, `failed` also fails its visit, and `scene` closes the scene. In a task, `done` and `failed` end it."))
        }
    }
}

pub(super) fn bad_value(spot: Spot, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::BadValue, spot, message)
}

fn not_a_name(spot: Spot) -> Diagnostic {
    let message = format!("`{}` is not a name", spot.text());
    bad_value(spot, message)
        .hint("A name starts with a letter, and goes on with letters, digits and `_`.")
}
