//! A fact or a counter's change outside any script, as a stage file writes them.

use std::sync::Arc;

use crate::cell::{Cell, Origin, trim};
use crate::syntax::{Assignment, Call, Expr, ExprKind, parse_list, parse_value};

/// Such as `weather(sunny)` or `stock(soup) += 2`.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// The fact or counter.
    pub name: String,
    /// Its arguments.
    pub args: Vec<Argument>,
    /// For a counter, its change.
    pub assignment: Option<(Assignment, f64)>,
}

/// A plain value. There are no variables here, so a name may start with a capital.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    /// A number.
    Number(f64),
    /// A symbol, or the name of an entity.
    Name(String),
    /// A text.
    Text(String),
    /// `_`
    Any,
}

impl Statement {
    /// On failure, what is wrong.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (cell, mut errors) =
            (Arc::new(Cell::on_line(&Origin::file(""), 1, "", trim(text))), Vec::new());
        let (items, _) = parse_list(&cell, &mut errors);
        if let Some(error) = errors.first() {
            return Err(error.message().to_owned());
        }
        let [item] = &items[..] else { return Err("there should be exactly one fact here".into()) };
        let ExprKind::Call(Call { dotted: false, name, args }) = &item.head.kind else {
            return Err("this is not a fact, such as `weather(sunny)`".into());
        };
        let not_plain =
            |expr: &Expr, what| format!("`{}` is not {what}", cell.spot(expr.span).text());
        let args = args
            .iter()
            .map(|arg| argument(arg).ok_or_else(|| not_plain(arg, "a name, a number or a text")));
        let assignment = item.assignment.as_ref().map(|(how, amount)| match argument(amount) {
            Some(Argument::Number(amount)) => Ok((*how, amount)),
            _ => Err(not_plain(amount, "a number")),
        });
        Ok(Self {
            name: name.text.clone(),
            args: args.collect::<Result<_, _>>()?,
            assignment: assignment.transpose()?,
        })
    }
}

/// A plain number as a script's cell may have it: with a decimal comma too, or in hundredths.
pub fn number(text: &str) -> Option<f64> {
    let cell = Arc::new(Cell::on_line(&Origin::file(""), 1, "", trim(text)));
    match argument(&parse_value(&cell).ok().filter(|_| !text.contains(':'))?)? {
        Argument::Number(number) => Some(number),
        _ => None,
    }
}

fn argument(expr: &Expr) -> Option<Argument> {
    match &expr.kind {
        ExprKind::Number(number) | ExprKind::Time(number) => Some(Argument::Number(*number)),
        ExprKind::Negate(inner) => match argument(inner)? {
            Argument::Number(number) => Some(Argument::Number(-number)),
            _ => None,
        },
        ExprKind::Text(text) => Some(Argument::Text(text.clone())),
        ExprKind::Wildcard => Some(Argument::Any),
        _ => Some(Argument::Name(expr.bare_name()?.text.clone())),
    }
}
