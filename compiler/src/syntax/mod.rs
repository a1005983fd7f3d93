//! What stands inside a cell, before any name is looked up.

mod advice;
mod lexer;
mod numbers;
mod parser;

use loiter_runtime::bytecode::{Arithmetic, Comparison};

pub use lexer::quote;
pub(crate) use lexer::{Kind as TokenKind, Token, escape_breaks_in_texts, tokens, words_of};
pub use numbers::time_of_day;
pub(crate) use numbers::{could_be_thousands, decimal_comma};
pub(crate) use parser::{parse_condition, parse_list, parse_needs, parse_parts, parse_value};

use crate::cell::Span;

/// A condition or a value. Which of the two it must be is for the next stage to say.
#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Number(f64),
    /// A time of day, in hours.
    Time(f64),
    Text(String),
    Wildcard,
    Param(Ident),
    /// Also a bare name.
    Call(Call),
    Negate(Box<Expr>),
    Compute(Arithmetic, Box<[Expr; 2]>),
    Range(Box<[Expr; 2]>),
    Compare(Comparison, Box<[Expr; 2]>),
    /// A `+=` or `-=` inside `.at`.
    Change(Assignment, Box<[Expr; 2]>),
    Not(Box<Expr>),
    All(Vec<Expr>),
    Either(Vec<Expr>),
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub dotted: bool,
    pub name: Ident,
    pub args: Vec<Expr>,
}

/// A name without its `.` or `$`. The span covers those too.
#[derive(Clone, Debug)]
pub(crate) struct Ident {
    pub text: String,
    pub span: Span,
}

/// One entry of a list, such as `taken(Seat)`, `!child` or `cups -= 1`.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub head: Expr,
    pub assignment: Option<(Assignment, Expr)>,
}

/// One entry under `WITH`. One that names nobody carries on the list of the partner before it.
pub(crate) struct Part {
    pub who: Option<Expr>,
    /// Whether it is `Partner becomes role`, and not `Partner does action`.
    pub becomes: bool,
    pub what: Item,
}

/// How a counter is changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assignment {
    /// `=`
    Set,
    /// `+=`
    Increase,
    /// `-=`
    Decrease,
}

impl Expr {
    /// The name, if this is one with no dot and no arguments.
    pub fn bare_name(&self) -> Option<&Ident> {
        match &self.kind {
            ExprKind::Call(Call { dotted: false, name, args }) if args.is_empty() => Some(name),
            _ => None,
        }
    }

    /// The name, if this would be a variable where it stands for a value.
    pub fn variable(&self) -> Option<&Ident> {
        self.bare_name().filter(|name| name.text.starts_with(char::is_uppercase))
    }

    /// The first that passes a test, of itself and all that is inside it.
    pub fn find(&self, test: &impl Fn(&Self) -> bool) -> Option<&Self> {
        if test(self) { Some(self) } else { self.children().iter().find_map(|it| it.find(test)) }
    }

    pub fn children(&self) -> &[Expr] {
        match &self.kind {
            ExprKind::Number(_)
            | ExprKind::Time(_)
            | ExprKind::Text(_)
            | ExprKind::Wildcard
            | ExprKind::Param(_) => &[],
            ExprKind::Negate(inner) | ExprKind::Not(inner) => std::slice::from_ref(inner),
            ExprKind::Compute(_, sides)
            | ExprKind::Range(sides)
            | ExprKind::Compare(_, sides)
            | ExprKind::Change(_, sides) => &sides[..],
            ExprKind::Call(Call { args: parts, .. })
            | ExprKind::All(parts)
            | ExprKind::Either(parts) => parts,
        }
    }
}

impl Item {
    pub fn span(&self) -> Span {
        self.assignment.as_ref().map_or(self.head.span, |(_, value)| self.head.span.to(value.span))
    }
}
