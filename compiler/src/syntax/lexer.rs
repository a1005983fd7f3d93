//! Cuts a cell into tokens.

use logos::Logos;
use loiter_runtime::bytecode::Comparison;

use crate::cell::{Span, trim};

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[\s\u{200b}\u{200e}\u{200f}\u{2060}\u{feff}]+")]
pub(crate) enum Kind {
    #[regex(r"([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][+-]?[0-9]+)?")]
    Number,
    #[regex("[0-9]+(:[0-9]+)+")]
    Time,
    #[regex(r"[\p{XID_Start}_]\p{XID_Continue}*")]
    Name,
    #[token("_", priority = 3)]
    Wildcard,
    #[token("\"", |lexer| skip_text(lexer, &['"']))]
    #[regex("[“„”]", |lexer| skip_text(lexer, &['"', '”', '“']))]
    Text,
    #[token(".")]
    Dot,
    #[token("..")]
    Range,
    #[token("$")]
    Dollar,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[token("&")]
    And,
    #[token("|")]
    Or,
    #[token("!")]
    Not,
    #[token("=")]
    Equal,
    #[regex("!=|≠")]
    NotEqual,
    #[token("<")]
    Less,
    #[regex("<=|≤")]
    LessOrEqual,
    #[token(">")]
    Greater,
    #[regex(">=|≥")]
    GreaterOrEqual,
    #[token("+")]
    Plus,
    // AutoCorrect turns a minus between spaces into a dash.
    #[regex("[-–−]")]
    Minus,
    #[token("*")]
    Times,
    #[token("/")]
    Divide,
    #[token("%")]
    Remainder,
    #[token("+=")]
    PlusEqual,
    #[regex("[-–−]=")]
    MinusEqual,
    /// Other languages' operators are tokens here too, so that the error can say what to write.
    #[regex(r"==|&&|\|\||<>|=<|=>|\+\+|\*=|/=|:=")]
    Stray,
    /// These two are names everywhere but in a `need`.
    Rising,
    Falling,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Span,
    pub starts_line: bool,
}

impl Kind {
    pub(super) fn comparison(self) -> Option<Comparison> {
        Some(match self {
            Self::Equal => Comparison::Equal,
            Self::NotEqual => Comparison::NotEqual,
            Self::Less => Comparison::Less,
            Self::LessOrEqual => Comparison::LessOrEqual,
            Self::Greater => Comparison::Greater,
            Self::GreaterOrEqual => Comparison::GreaterOrEqual,
            _ => return None,
        })
    }

    pub(super) fn starts_a_value(self) -> bool {
        use Kind::{Dollar, Dot, Minus, Name, Number, Open, Text, Time, Wildcard};
        matches!(self, Number | Time | Text | Wildcard | Name | Dot | Dollar | Minus | Open)
    }
}

/// The last token is [`Kind::End`]. What cannot be read is a [`Kind::Stray`].
pub(crate) fn tokens(text: &str) -> Vec<Token> {
    let mut end = 0;
    let lexed = Kind::lexer(text).spanned().map(|(kind, span)| (kind.unwrap_or(Kind::Stray), span));
    let all = lexed.chain([(Kind::End, text.len()..text.len())]).map(|(kind, span)| {
        let starts_line = text[end..span.start].contains('\n');
        end = span.end;
        Token { kind, span: span.into(), starts_line }
    });
    all.collect()
}

/// Takes the rest of a text, and says whether it was closed.
fn skip_text(lexer: &mut logos::Lexer<Kind>, closers: &[char]) -> bool {
    let rest = lexer.remainder();
    let mut letters = rest.char_indices().peekable();
    while let Some((at, letter)) = letters.next() {
        let doubled = letter == '"' && letters.peek().is_some_and(|next| next.1 == '"');
        if letter == '\\' || doubled {
            letters.next();
        } else if closers.contains(&letter) {
            lexer.bump(at + letter.len_utf8());
            return true;
        }
    }
    lexer.bump(rest.len());
    false
}

/// The words of a [`Kind::Text`]. The indent after a line break is not among them.
pub(super) fn unquote(token: &str) -> String {
    let mut inside = token.chars();
    inside.next();
    inside.next_back();
    let (mut letters, mut text) = (inside.peekable(), String::new());
    while let Some(letter) = letters.next() {
        let escaped = letters.next_if(|&next| match letter {
            '\\' => matches!(next, '"' | '\\' | 'n'),
            _ => letter == '"' && next == '"',
        });
        text.push(escaped.map_or(letter, |next| if next == 'n' { '\n' } else { next }));
        while letter == '\n' && letters.next_if(|next| matches!(next, ' ' | '\t')).is_some() {}
    }
    text
}

/// What a line says: its cell without indents or, if that is one text in quotes, that text.
pub(crate) fn words_of(cell: &str) -> String {
    match tokens(cell)[..] {
        [Token { kind: Kind::Text, span, .. }, _] => unquote(&cell[span.start..span.end]),
        _ => cell.lines().map(trim).collect::<Vec<_>>().join("\n"),
    }
}

/// A text as a writer would type it in a cell.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

/// The same cell, with no line break inside any of its texts.
pub(crate) fn escape_breaks_in_texts(cell: &str) -> String {
    let (mut escaped, mut copied) = (String::new(), 0);
    for Token { kind, span, .. } in tokens(cell) {
        let token = &cell[span.start..span.end];
        if kind == Kind::Text && token.contains('\n') {
            escaped.extend([&cell[copied..span.start], &quote(&unquote(token))]);
            copied = span.end;
        }
    }
    escaped + &cell[copied..]
}
