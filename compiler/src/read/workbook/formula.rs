//! Works out what can be told of a formula's result, to see whether the saved one is a placeholder.
//! Nothing that is worked out here ever goes into a script.

use logos::Logos;

/// As much as is sure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Outcome {
    /// What an empty cell holds.
    Blank,
    Number(f64),
    Truth(bool),
    Vague {
        is_not_zero: bool,
        is_not_blank: bool,
    },
}

/// Some cells of a workbook. Rows and columns count from 1.
pub(super) struct Area {
    /// `None` for the formula's own.
    pub sheet: Option<String>,
    pub first: (u32, u32),
    pub last: (u32, u32),
}

/// Gives the filled cells of an area, or `None` if it cannot.
pub(super) type Lookup<'a> = &'a mut dyn FnMut(&Area) -> Option<Vec<Outcome>>;

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"\s+")]
enum Token<'a> {
    #[regex(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")]
    Number(&'a str),
    #[regex(r#""([^"]|"")*""#)]
    Text(&'a str),
    /// A function, a name, or cells as Excel writes them.
    #[regex(r"('([^']|'')*'!|[\p{L}_$])[\p{L}\p{N}_$.!:]*")]
    Word(&'a str),
    /// Cells as OpenDocument writes them.
    #[regex(r"\[[^\]]*\]")]
    Bracketed(&'a str),
    #[regex(r"<>|<=|>=|[-+*/^&%=<>(),;]")]
    Sign(&'a str),
}

/// Loosest first.
const OPERATORS: [&[&str]; 5] =
    [&["=", "<>", "<", "<=", ">", ">="], &["&"], &["+", "-"], &["*", "/"], &["^"]];
const TEXT_FUNCTIONS: &str =
    "CONCAT CONCATENATE LEFT LOWER MID PROPER REPT RIGHT SUBSTITUTE TEXT TEXTJOIN TRIM UPPER";
/// Spreadsheets round away what is left of a sum that nearly cancels.
const NEARLY_ZERO: f64 = 1e-9;
const DEEPEST: usize = 32;

struct Calculator<'a, 'l> {
    tokens: &'a [Token<'a>],
    lookup: Lookup<'l>,
    depth: usize,
}

/// The formula has no `=` in front.
pub(super) fn outcome(formula: &str, lookup: Lookup) -> Outcome {
    let Ok(tokens) = Token::lexer(formula).collect::<Result<Vec<_>, _>>() else {
        return Outcome::UNKNOWN;
    };
    let mut calculator = Calculator { tokens: &tokens, lookup, depth: 0 };
    calculator.chain(0).filter(|_| calculator.tokens.is_empty()).unwrap_or(Outcome::UNKNOWN)
}

impl Outcome {
    pub const UNKNOWN: Self = Self::Vague { is_not_zero: false, is_not_blank: false };

    pub const fn text(is_filled: bool) -> Self {
        Self::Vague { is_not_zero: true, is_not_blank: is_filled }
    }

    pub fn is_not_zero(self) -> bool {
        match self {
            Self::Vague { is_not_zero, .. } => is_not_zero,
            _ => self.number().is_some_and(|number| number.abs() > NEARLY_ZERO),
        }
    }

    pub fn is_not_blank(self) -> bool {
        match self {
            Self::Blank => false,
            Self::Number(_) | Self::Truth(_) => true,
            Self::Vague { is_not_blank, .. } => is_not_blank,
        }
    }

    fn number(self) -> Option<f64> {
        match self {
            Self::Blank => Some(0.0),
            Self::Number(number) => Some(number),
            Self::Truth(truth) => Some(truth.into()),
            Self::Vague { .. } => None,
        }
    }

    fn of(number: Option<f64>) -> Self {
        number.filter(|number| number.is_finite()).map_or(Self::UNKNOWN, Self::Number)
    }
}

/// Each step gives `None` if the formula cannot be followed.
impl<'a> Calculator<'a, '_> {
    fn chain(&mut self, level: usize) -> Option<Outcome> {
        let Some(signs) = OPERATORS.get(level) else {
            let operand = self.operand()?;
            let hundredth = || Outcome::of(operand.number().map(|number| number / 100.0));
            return Some(if self.eat(&["%"]).is_some() { hundredth() } else { operand });
        };
        let mut left = self.chain(level + 1)?;
        while let Some(sign) = self.eat(signs) {
            left = combine(left, sign, self.chain(level + 1)?);
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<Outcome> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= DEEPEST)?;
        let outcome = match *self.tokens.split_off_first()? {
            Token::Number(digits) => Outcome::of(digits.parse().ok()),
            Token::Text(quoted) => Outcome::text(quoted.contains(char::is_alphanumeric)),
            Token::Sign("+") => self.operand()?,
            Token::Sign("-") => Outcome::of(self.operand()?.number().map(|number| -number)),
            Token::Sign("(") => self.chain(0).filter(|_| self.eat(&[")"]).is_some())?,
            Token::Sign(_) => return None,
            Token::Word(name) if self.eat(&["("]).is_some() => call(name, &self.arguments()?),
            Token::Word(truth @ ("TRUE" | "FALSE")) => call(truth, &[]),
            cells => match area(cells)
                .filter(|area| area.first == area.last)
                .and_then(|area| (self.lookup)(&area))
            {
                Some(found) => found.first().copied().unwrap_or(Outcome::Blank),
                None => Outcome::UNKNOWN,
            },
        };
        self.depth -= 1;
        Some(outcome)
    }

    /// A range counts as all its filled cells.
    fn arguments(&mut self) -> Option<Vec<Outcome>> {
        let mut arguments = Vec::new();
        while self.eat(&[")"]).is_none() {
            match area(*self.tokens.first()?).filter(|area| area.first != area.last) {
                Some(range) => {
                    self.tokens = &self.tokens[1..];
                    arguments.extend((self.lookup)(&range).unwrap_or(vec![Outcome::UNKNOWN]));
                }
                None => arguments.push(self.chain(0)?),
            }
            if self.eat(&[",", ";"]).is_none() {
                return self.eat(&[")"]).map(|_| arguments);
            }
        }
        // An argument that is left out is not followed.
        arguments.is_empty().then_some(arguments)
    }

    fn eat(&mut self, signs: &[&str]) -> Option<&'a str> {
        let (&Token::Sign(sign), rest) = self.tokens.split_first()? else { return None };
        signs.contains(&sign).then(|| {
            self.tokens = rest;
            sign
        })
    }
}

fn combine(left: Outcome, sign: &str, right: Outcome) -> Outcome {
    if sign == "&" {
        return Outcome::text(left.is_not_blank() || right.is_not_blank());
    }
    let Some((a, b)) = left.number().zip(right.number()) else { return Outcome::UNKNOWN };
    let are_numbers = matches!((left, right), (Outcome::Number(_), Outcome::Number(_)));
    let is_clear = are_numbers && (a == b || (a - b).abs() > NEARLY_ZERO * a.abs().max(1.0));
    match sign {
        "+" => Outcome::of(Some(a + b)),
        "-" => Outcome::of(Some(a - b)),
        "*" => Outcome::of(Some(a * b)),
        "/" => Outcome::of(Some(a / b)),
        "^" => Outcome::of(Some(a.powf(b))),
        _ if !is_clear => Outcome::UNKNOWN,
        _ => Outcome::Truth(sign.contains(if a < b {
            '<'
        } else if a > b {
            '>'
        } else {
            '='
        })),
    }
}

fn call(name: &str, arguments: &[Outcome]) -> Outcome {
    let name = name.rsplit('.').next().unwrap_or(name).to_ascii_uppercase();
    let fold = |join: fn(f64, f64) -> f64| {
        let filled = arguments.iter().filter(|&&argument| argument != Outcome::Blank);
        let numbers: Option<Vec<f64>> = filled
            .map(
                |argument| {
                    if let Outcome::Number(number) = argument { Some(*number) } else { None }
                },
            )
            .collect();
        Outcome::of(numbers.and_then(|numbers| numbers.into_iter().reduce(join)))
    };
    match (name.as_str(), arguments) {
        ("TRUE" | "FALSE", []) => Outcome::Truth(name == "TRUE"),
        ("IF", &[test, yes, no]) => match test.number() {
            Some(number) => {
                if number == 0.0 {
                    no
                } else {
                    yes
                }
            }
            None => Outcome::Vague {
                is_not_zero: yes.is_not_zero() && no.is_not_zero(),
                is_not_blank: yes.is_not_blank() && no.is_not_blank(),
            },
        },
        ("SUM", _) => fold(|a, b| a + b),
        ("PRODUCT", _) => fold(|a, b| a * b),
        ("AVERAGE", _) if !arguments.contains(&Outcome::Blank) => {
            combine(fold(|a, b| a + b), "/", Outcome::Number(arguments.len() as f64))
        }
        ("ABS", [number]) => Outcome::of(number.number().map(f64::abs)),
        ("INT", [number]) => Outcome::of(number.number().map(f64::floor)),
        ("ROUND", [number, places]) => {
            let scale = places.number().map(|places| 10f64.powf(places.trunc()));
            Outcome::of(
                number.number().zip(scale).map(|(number, scale)| (number * scale).round() / scale),
            )
        }
        ("MIN", _) => fold(f64::min),
        ("MAX", _) => fold(f64::max),
        _ if TEXT_FUNCTIONS.split(' ').any(|known| known == name) => Outcome::text(false),
        _ => Outcome::UNKNOWN,
    }
}

/// Reads `Prices!$B$2:B9` or `[$Prices.$B$2:.B9]`.
fn area(token: Token) -> Option<Area> {
    let (text, separator) = match token {
        Token::Word(text) => (text, '!'),
        Token::Bracketed(text) => (&text[1..text.len() - 1], '.'),
        _ => return None,
    };
    let text = text.replace(":.", ":");
    let (sheet, cells) = text.rsplit_once(separator).unwrap_or(("", &text));
    let (first, last) = cells.split_once(':').unwrap_or((cells, cells));
    let sheet = sheet.trim_start_matches('$').trim_matches('\'').replace("''", "'");
    Some(Area {
        sheet: (!sheet.is_empty()).then_some(sheet),
        first: address(first)?,
        last: address(last)?,
    })
}

/// The row and column of `C7`, from 1.
pub(super) fn address(text: &str) -> Option<(u32, u32)> {
    let text = text.replace('$', "").to_ascii_uppercase();
    let (letters, digits) = text.split_at(text.find(|letter: char| !letter.is_ascii_uppercase())?);
    let letters = Some(letters).filter(|letters| (1..=3).contains(&letters.len()))?;
    let column =
        letters.bytes().fold(0, |column, letter| 26 * column + u32::from(letter - b'A') + 1);
    Some((digits.parse().ok()?, column))
}
