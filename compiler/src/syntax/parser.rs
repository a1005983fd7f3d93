//! Parses one cell. After a mistake it picks up at the next entry or part.

use std::sync::Arc;

use loiter_runtime::bytecode::Arithmetic;

use super::advice::{advice, before_autocorrect};
use super::lexer::{Kind, Token, tokens, unquote};
use super::numbers::{could_be_thousands, decimal_comma, hundredth, time_of_day};
use super::{Assignment, Call, Expr, ExprKind, Ident, Item, Part};
use crate::cell::{Cell, Span};
use crate::diagnostic::{Code, Diagnostic, Fallible};
use crate::limits;

struct Parser<'a> {
    cell: &'a Arc<Cell>,
    tokens: Vec<Token>,
    at: usize,
    /// How many brackets are open, and how deep the tree is at this point.
    brackets: usize,
    depth: usize,
}

/// The entries that could be read. Says too whether that was all of them.
pub(crate) fn parse_list(cell: &Arc<Cell>, report: &mut Vec<Diagnostic>) -> (Vec<Item>, bool) {
    Parser::new(cell).separated(&[Kind::Comma, Kind::Semicolon, Kind::And], Parser::item, report)
}

/// The same for entries such as `hunger(who) = 0.2 rising 0.08`, each with how much it rises.
pub(crate) fn parse_needs(
    cell: &Arc<Cell>,
    report: &mut Vec<Diagnostic>,
) -> (Vec<(Item, Option<Expr>)>, bool) {
    let mut parser = Parser::new(cell);
    for at in 1..parser.tokens.len() {
        let follows_a_value = matches!(
            parser.tokens[at - 1].kind,
            Kind::Number | Kind::Remainder | Kind::Close | Kind::Name
        );
        match parser.text(parser.tokens[at].span).to_ascii_lowercase().as_str() {
            "rising" if follows_a_value => parser.tokens[at].kind = Kind::Rising,
            "falling" if follows_a_value => parser.tokens[at].kind = Kind::Falling,
            _ => {}
        }
    }
    parser.separated(&[Kind::Comma, Kind::Semicolon, Kind::And], Parser::need, report)
}

/// The same for entries such as `Partner does follow(.me)`.
pub(crate) fn parse_parts(cell: &Arc<Cell>, report: &mut Vec<Diagnostic>) -> (Vec<Part>, bool) {
    Parser::new(cell).separated(&[Kind::Comma, Kind::Semicolon, Kind::And], Parser::part, report)
}

/// A comma or a line break may stand for `&`, unless a `|` makes that ambiguous.
pub(crate) fn parse_condition(cell: &Arc<Cell>, report: &mut Vec<Diagnostic>) -> Option<Expr> {
    let mut parser = Parser::new(cell);
    let (mut parts, sound) =
        parser.separated(&[Kind::Comma, Kind::Semicolon], Parser::either, report);
    let span = cell.whole().span;
    if parts.len() > 1 && parser.has_bare_or() {
        let message = "it is not clear how the parts of this condition go together";
        report.push(
            parser
                .error(span, message)
                .hint("Join them with `&`, and put brackets around the `|`."),
        );
        return None;
    }
    if parts.is_empty() && sound {
        report.push(parser.error(span, "there is no condition here"));
    }
    let whole =
        if parts.len() > 1 { Some(Expr { span, kind: ExprKind::All(parts) }) } else { parts.pop() };
    whole.filter(|_| sound)
}

/// A single value. `1,5` is one and a half, as much of the world writes it.
pub(crate) fn parse_value(cell: &Arc<Cell>) -> Fallible<Expr> {
    let mut parser = Parser::new(cell);
    if let Some((whole, fraction)) = decimal_comma(&cell.text) {
        let span = cell.whole().span;
        if could_be_thousands(whole, fraction) {
            let message =
                format!("`{}` could be {whole}{fraction} or {whole}.{fraction}", cell.text);
            return Err(parser
                .error(span, message)
                .hint("Write the one that you mean, without the comma."));
        }
        let number = parser.number(&format!("{whole}.{fraction}"), span)?;
        let kind =
            ExprKind::Number(if cell.text.ends_with('%') { hundredth(number) } else { number });
        let kind = if parser.peek() == Kind::Minus {
            ExprKind::Negate(Box::new(Expr { span, kind }))
        } else {
            kind
        };
        return Ok(Expr { span, kind });
    }
    let value = parser.either()?;
    if parser.peek() == Kind::End {
        Ok(value)
    } else {
        Err(parser.unexpected("the end of the cell"))
    }
}

impl<'a> Parser<'a> {
    fn new(cell: &'a Arc<Cell>) -> Self {
        Self { cell, tokens: tokens(&cell.text), at: 0, brackets: 0, depth: 0 }
    }

    fn separated<T>(
        &mut self,
        separators: &[Kind],
        entry: fn(&mut Self) -> Fallible<T>,
        report: &mut Vec<Diagnostic>,
    ) -> (Vec<T>, bool) {
        const MOST_ERRORS: usize = 5;
        let (mut entries, mut errors) = (Vec::new(), 0);
        let ends_entry = |token: Token| separators.contains(&token.kind) || token.kind == Kind::End;
        loop {
            while separators.contains(&self.peek()) {
                self.advance();
            }
            if self.peek() == Kind::End || errors == MOST_ERRORS {
                return (entries, errors == 0);
            }
            let parsed = entry(self).and_then(|entry| {
                let ended = ends_entry(self.token()) || self.token().starts_line;
                if ended {
                    Ok(entry)
                } else {
                    Err(self.unexpected("`&` or `,` between two entries"))
                }
            });
            match parsed {
                Ok(entry) => entries.push(entry),
                Err(diagnostic) => {
                    report.push(diagnostic);
                    errors += 1;
                    self.skip_until(ends_entry);
                }
            }
        }
    }

    fn skip_until(&mut self, ends_entry: impl Fn(Token) -> bool) {
        while self.peek() != Kind::End && !(self.brackets == 0 && ends_entry(self.token())) {
            self.advance();
        }
        self.depth = 0;
    }

    fn has_bare_or(&mut self) -> bool {
        (self.at, self.brackets) = (0, 0);
        self.skip_until(|token| token.kind == Kind::Or);
        self.peek() == Kind::Or
    }

    fn item(&mut self) -> Fallible<Item> {
        let head = if self.peek() == Kind::Not { self.negation()? } else { self.range()? };
        let how = match self.peek() {
            Kind::Equal => Assignment::Set,
            Kind::PlusEqual => Assignment::Increase,
            Kind::MinusEqual => Assignment::Decrease,
            _ => return Ok(Item { head, assignment: None }),
        };
        self.advance();
        Ok(Item { head, assignment: Some((how, self.range()?)) })
    }

    fn need(&mut self) -> Fallible<(Item, Option<Expr>)> {
        let (item, start) = (self.item()?, self.token().span);
        let rate = if self.eat(Kind::Rising) {
            Some(self.sum()?)
        } else if self.eat(Kind::Falling) {
            let fall = self.sum()?;
            Some(self.since(start, ExprKind::Negate(Box::new(fall))))
        } else {
            None
        };
        Ok((item, rate))
    }

    fn part(&mut self) -> Fallible<Part> {
        let (first, verb) = (self.item()?, self.token());
        if verb.kind != Kind::Name || verb.starts_line || first.assignment.is_some() {
            return Ok(Part { who: None, becomes: false, what: first });
        }
        let becomes = match self.text(verb.span).to_ascii_lowercase().as_str() {
            "does" => false,
            "becomes" => true,
            _ => return Err(self.unexpected("`does` or `becomes`")),
        };
        self.advance();
        Ok(Part { who: Some(first.head), becomes, what: self.item()? })
    }

    fn either(&mut self) -> Fallible<Expr> {
        self.joined(
            Kind::Or,
            |parser| parser.joined(Kind::And, Self::negation, ExprKind::All),
            ExprKind::Either,
        )
    }

    fn joined(
        &mut self,
        by: Kind,
        part: fn(&mut Self) -> Fallible<Expr>,
        join: fn(Vec<Expr>) -> ExprKind,
    ) -> Fallible<Expr> {
        let first = part(self)?;
        if self.peek() != by {
            return Ok(first);
        }
        let (start, mut parts) = (first.span, vec![first]);
        while self.eat(by) {
            parts.push(part(self)?);
        }
        Ok(self.since(start, join(parts)))
    }

    fn negation(&mut self) -> Fallible<Expr> {
        let start = self.token().span;
        if self.eat(Kind::Not) {
            let inner = self.nested(Self::negation)?;
            return Ok(self.since(start, ExprKind::Not(Box::new(inner))));
        }
        let left = self.range()?;
        let Some(how) = self.peek().comparison() else { return Ok(left) };
        self.advance();
        let sides = Box::new([left, self.range()?]);
        if self.peek().comparison().is_some() {
            let error = self.error(self.token().span, "comparisons cannot be chained");
            return Err(error.hint("Write `1 < X & X < 5` in place of `1 < X < 5`."));
        }
        Ok(self.since(start, ExprKind::Compare(how, sides)))
    }

    fn range(&mut self) -> Fallible<Expr> {
        let low = self.sum()?;
        if !self.eat(Kind::Range) {
            return Ok(low);
        }
        let (start, ends) = (low.span, Box::new([low, self.sum()?]));
        // In `1..2 * .minute`, the unit may be meant for one end or for both.
        let is_clear = match ends.each_ref().map(bare_operator) {
            [Some(Arithmetic::Add | Arithmetic::Subtract), _]
            | [_, Some(Arithmetic::Add | Arithmetic::Subtract)] => false,
            [low, high] => low.is_some() == high.is_some(),
        };
        let range = self.since(start, ExprKind::Range(ends));
        if is_clear {
            return Ok(range);
        }
        Err(self
            .error(range.span, "it is not clear where this range begins and ends")
            .hint("Add brackets: `(1..2) * .minute` is from 60 to 120, and `1..(2 * .minute)` from 1 to 120."))
    }

    fn sum(&mut self) -> Fallible<Expr> {
        self.chain(
            &[(Kind::Plus, Arithmetic::Add), (Kind::Minus, Arithmetic::Subtract)],
            Self::product,
        )
    }

    fn product(&mut self) -> Fallible<Expr> {
        use Arithmetic::{Divide, Multiply, Remainder};
        self.chain(
            &[(Kind::Times, Multiply), (Kind::Divide, Divide), (Kind::Remainder, Remainder)],
            Self::operand,
        )
    }

    fn chain(
        &mut self,
        operators: &[(Kind, Arithmetic)],
        part: fn(&mut Self) -> Fallible<Expr>,
    ) -> Fallible<Expr> {
        let (start, mut left) = (self.token().span, part(self)?);
        while let Some(&(_, how)) = operators.iter().find(|(kind, _)| *kind == self.peek()) {
            // Each link puts what came before it one deeper in the tree.
            self.check_depth(self.depth + height(&left))?;
            self.advance();
            let sides = Box::new([left, self.nested(part)?]);
            left = self.since(start, ExprKind::Compute(how, sides));
        }
        Ok(left)
    }

    fn operand(&mut self) -> Fallible<Expr> {
        let Token { kind, span, .. } = self.token();
        if !kind.starts_a_value() {
            return Err(self.unexpected("a name or a value"));
        }
        self.advance();
        let kind = match kind {
            Kind::Number => {
                let number = self.number(self.text(span), span)?;
                ExprKind::Number(if self.eat_percent(span)? { hundredth(number) } else { number })
            }
            Kind::Time => {
                ExprKind::Time(time_of_day(self.text(span)).map_err(|why| self.error(span, why))?)
            }
            Kind::Text => ExprKind::Text(unquote(self.text(span))),
            Kind::Wildcard => ExprKind::Wildcard,
            Kind::Minus => ExprKind::Negate(Box::new(self.nested(Self::operand)?)),
            Kind::Dollar => ExprKind::Param(self.name_after(span)?),
            Kind::Dot => {
                let name = self.name_after(span)?;
                let is_at = name.text.eq_ignore_ascii_case("at");
                let args =
                    self.arguments(if is_at { Self::test_or_change } else { Self::either })?;
                ExprKind::Call(Call { dotted: true, name, args })
            }
            Kind::Open => {
                let inner = self.nested(Self::either)?;
                self.close(span, "`)`")?;
                inner.kind
            }
            _ => {
                let name = Ident { text: self.text(span).to_owned(), span };
                ExprKind::Call(Call { dotted: false, name, args: self.arguments(Self::either)? })
            }
        };
        Ok(self.since(span, kind))
    }

    fn name_after(&mut self, sign: Span) -> Fallible<Ident> {
        let Token { kind, span, .. } = self.token();
        if kind != Kind::Name || span.start != sign.end {
            return Err(
                self.error(sign, format!("a name must follow `{}` directly", self.text(sign)))
            );
        }
        self.advance();
        Ok(Ident { text: self.text(span).to_owned(), span: sign.to(span) })
    }

    fn test_or_change(&mut self) -> Fallible<Expr> {
        let head = self.either()?;
        let how = match self.peek() {
            Kind::PlusEqual => Assignment::Increase,
            Kind::MinusEqual => Assignment::Decrease,
            _ => return Ok(head),
        };
        self.advance();
        let (start, sides) = (head.span, Box::new([head, self.range()?]));
        Ok(self.since(start, ExprKind::Change(how, sides)))
    }

    fn arguments(&mut self, argument: fn(&mut Self) -> Fallible<Expr>) -> Fallible<Vec<Expr>> {
        let (open, mut args) = (self.token(), Vec::new());
        if (open.starts_line && self.brackets == 0)
            || !self.eat(Kind::Open)
            || self.eat(Kind::Close)
        {
            return Ok(args);
        }
        loop {
            args.push(self.nested(argument)?);
            if !self.eat(Kind::Comma) {
                return self.close(open.span, "`,` or `)`").map(|()| args);
            }
        }
    }

    fn close(&mut self, open: Span, expected: &str) -> Fallible<()> {
        match self.peek() {
            Kind::End => Err(self.error(open, "this bracket is never closed").hint("Add a `)`.")),
            _ if self.eat(Kind::Close) => Ok(()),
            _ => Err(self.unexpected(expected)),
        }
    }

    /// A `%` after a number makes hundredths of it, unless something follows to divide it by.
    fn eat_percent(&mut self, number: Span) -> Fallible<bool> {
        let [sign @ Token { kind: Kind::Remainder, .. }, next, ..] = self.tokens[self.at..] else {
            return Ok(false);
        };
        if self.is_less_a_percentage(self.at + 1) {
            return Ok(self.eat(Kind::Remainder));
        }
        let hugs_the_number = sign.span.start == number.end && next.span.start > sign.span.end;
        let ends_an_entry = hugs_the_number && next.starts_line && self.brackets == 0;
        if hugs_the_number
            && !ends_an_entry
            && next.kind == Kind::Minus
            && self.tokens[self.at + 2].span.start > next.span.end
        {
            let typed = self.text(number.to(sign.span));
            return Err(self
                .error(sign.span, "this `%` could mean per cent, or the remainder of a division")
                .hint(format!(
                    "For per cent, write `({typed})`. For a remainder, put a space before the `%`."
                )));
        }
        Ok((ends_an_entry || !next.kind.starts_a_value()) && self.eat(Kind::Remainder))
    }

    /// Whether the like of `-20%` starts at this token. In `10%-20%`, both are percentages.
    fn is_less_a_percentage(&self, at: usize) -> bool {
        let [minus, number, sign, next, ..] = self.tokens[at..] else { return false };
        [minus.kind, number.kind, sign.kind] == [Kind::Minus, Kind::Number, Kind::Remainder]
            && (next.starts_line || !next.kind.starts_a_value())
    }

    fn number(&self, text: &str, span: Span) -> Fallible<f64> {
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| self.error(span, "this number is too large"))
    }

    fn nested(&mut self, part: fn(&mut Self) -> Fallible<Expr>) -> Fallible<Expr> {
        self.depth += 1;
        self.check_depth(self.depth)?;
        let parsed = part(self)?;
        self.depth -= 1;
        Ok(parsed)
    }

    fn check_depth(&self, depth: usize) -> Fallible<()> {
        if depth <= limits::NESTING {
            return Ok(());
        }
        let message =
            format!("brackets and operators are nested more than {} deep here", limits::NESTING);
        let diagnostic =
            Diagnostic::new(Code::OverLimit, self.cell.spot(self.token().span), message);
        Err(diagnostic.hint("Give a part of it a name, as in `X = ...`, or split the rule."))
    }

    fn unexpected(&self, expected: &str) -> Diagnostic {
        let Token { kind, span, .. } = self.token();
        let (found, before) = (self.text(span), self.tokens[self.at.saturating_sub(1)].span);
        if let Some(typed) = before_autocorrect(found) {
            let message = format!("AutoCorrect seems to have turned `{typed}` into `{found}`");
            return Diagnostic::new(Code::Autocorrect, self.cell.spot(span), message)
                .hint(format!("Type `{typed}` again and press Ctrl+Z at once, or give the variable a longer name."));
        }
        if kind == Kind::End {
            return self.error(before, format!("the cell ends here, but {expected} should follow"));
        }
        if kind == Kind::Stray && found.starts_with(['"', '“', '„', '”']) {
            return self.error(span, "this text is never closed").hint("End it with a `\"`.");
        }
        let error = self.error(span, format!("expected {expected}, but found `{found}`"));
        match advice(self.text(before), found, kind) {
            Some(hint) => error.hint(hint),
            None => error,
        }
    }

    fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Code::Syntax, self.cell.spot(span), message)
    }

    fn since(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { span: start.to(self.tokens[self.at - 1].span), kind }
    }

    fn text(&self, span: Span) -> &'a str {
        &self.cell.text[span.start..span.end]
    }

    fn token(&self) -> Token {
        self.tokens[self.at]
    }

    fn peek(&self) -> Kind {
        self.token().kind
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.peek() == kind;
        if found {
            self.advance();
        }
        found
    }

    fn advance(&mut self) {
        match self.peek() {
            Kind::Open => self.brackets += 1,
            Kind::Close => self.brackets = self.brackets.saturating_sub(1),
            _ => {}
        }
        self.at += 1;
    }
}

/// The operator of a sum or a product that has no brackets around it.
fn bare_operator(expr: &Expr) -> Option<Arithmetic> {
    match &expr.kind {
        ExprKind::Compute(how, sides) if sides[0].span.start == expr.span.start => Some(*how),
        _ => None,
    }
}

fn height(expr: &Expr) -> usize {
    1 + expr.children().iter().map(height).max().unwrap_or(0)
}
