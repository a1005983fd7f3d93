//! All that a variable, or a column of some facts, could ever hold.

use loiter_runtime::bytecode::{Arithmetic, Comparison};
use loiter_runtime::explore::Word;

pub(super) const ACTOR: u8 = 1;
pub(super) const PROP: u8 = 2;
/// A word or a text that is not listed.
pub(super) const ANY_WORD: u8 = 4;
/// No value, as on the branch of a `|` that gives none.
pub(super) const UNSET: u8 = 8;
/// The actor or prop may have been despawned since it was found.
pub(super) const GONE: u8 = 16;
pub(super) const POINT: u8 = 32;

/// The numbers between two ends, both included.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Range {
    pub low: f64,
    pub high: f64,
    pub is_whole: bool,
}

/// The default is nothing at all.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Values {
    /// Numbers that are worked out.
    pub range: Option<Range>,
    /// Words, texts and numbers that are written somewhere, ascending.
    pub words: Vec<Word>,
    /// The kinds of location, ascending.
    pub places: Vec<usize>,
    pub kinds: u8,
}

impl Range {
    pub fn of(number: f64) -> Self {
        Self { low: number, high: number, is_whole: number.fract() == 0.0 }
    }

    pub fn between(low: f64, high: f64) -> Self {
        Self { low, high, is_whole: false }
    }

    pub fn hull(self, other: Self) -> Self {
        let is_whole = self.is_whole && other.is_whole;
        Self { low: self.low.min(other.low), high: self.high.max(other.high), is_whole }
    }

    /// Every result that is finite, and whether there could be one that is not. Rounding never turns an
    /// order round, so the ends of the result come from the ends of the two ranges.
    pub fn apply(self, how: Arithmetic, right: Self) -> (Self, bool) {
        const ALL: Range = Range { low: f64::MIN, high: f64::MAX, is_whole: false };
        let (has_zero, is_whole) =
            (right.low <= 0.0 && right.high >= 0.0, self.is_whole && right.is_whole);
        let bases = match how {
            Arithmetic::Divide if has_zero => return (ALL, true),
            Arithmetic::Remainder => {
                return (
                    Self { low: right.low.min(0.0), high: right.high.max(0.0), is_whole },
                    has_zero,
                );
            }
            Arithmetic::Logistic => return (Self::between(0.0, 1.0), false),
            Arithmetic::Power if self.low < 0.0 && !(right.is_whole && right.low == right.high) => {
                return (ALL, true);
            }
            Arithmetic::Power if right.low < 0.0 && self.low <= 0.0 && self.high >= 0.0 => {
                return (ALL, true);
            }
            Arithmetic::Power => [self.low, self.high, 0f64.clamp(self.low, self.high)],
            _ => [self.low, self.high, self.high],
        };
        let results = bases.map(|left| [right.low, right.high].map(|right| how.apply(left, right)));
        let results = || results.into_iter().flatten();
        if results().any(f64::is_nan) {
            return (ALL, true);
        }
        let (low, high) = (results().fold(f64::MAX, f64::min), results().fold(f64::MIN, f64::max));
        let is_whole = is_whole && !matches!(how, Arithmetic::Divide | Arithmetic::Power);
        (
            Self { low: low.max(f64::MIN), high: high.min(f64::MAX), is_whole },
            !results().all(f64::is_finite),
        )
    }

    /// The part of it for which a comparison with some number of `right` can hold.
    pub fn narrowed(self, how: Comparison, right: Self) -> Option<Self> {
        let (low, high) = match how {
            Comparison::Less => (self.low, right.high.next_down()),
            Comparison::LessOrEqual => (self.low, right.high),
            Comparison::Greater => (right.low.next_up(), self.high),
            Comparison::GreaterOrEqual => (right.low, self.high),
            Comparison::Equal => (right.low, right.high),
            Comparison::NotEqual if right.low != right.high => (self.low, self.high),
            Comparison::NotEqual => (
                if self.low == right.low { self.low.next_up() } else { self.low },
                if self.high == right.low { self.high.next_down() } else { self.high },
            ),
        };
        let (low, high) = (low.max(self.low), high.min(self.high));
        let (low, high) = if self.is_whole { (low.ceil(), high.floor()) } else { (low, high) };
        (low <= high).then_some(Self { low, high, ..self })
    }

    pub fn count(self) -> f64 {
        match self {
            _ if self.low == self.high => 1.0,
            Self { low, high, is_whole: true } => high - low + 1.0,
            _ => f64::INFINITY,
        }
    }
}

impl Values {
    pub fn of(word: Word) -> Self {
        Self { words: vec![word], ..Self::default() }
    }

    pub fn of_kind(kinds: u8) -> Self {
        Self { kinds, ..Self::default() }
    }

    pub fn in_range(range: Range) -> Self {
        Self { range: Some(range), ..Self::default() }
    }

    pub fn at(places: Vec<usize>) -> Self {
        Self { places, ..Self::default() }
    }

    pub fn anything(kinds_of_location: usize) -> Self {
        let range = Some(Range::between(f64::MIN, f64::MAX));
        Self {
            range,
            words: Vec::new(),
            places: (0..kinds_of_location).collect(),
            kinds: ACTOR | PROP | ANY_WORD | POINT,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.range.is_none()
            && self.words.is_empty()
            && self.places.is_empty()
            && self.kinds & !GONE == 0
    }

    /// Its one value, if that is known.
    pub fn only(&self) -> Option<Word> {
        let [word] = self.words[..] else { return None };
        (self.range.is_none() && self.places.is_empty() && self.kinds == 0).then_some(word)
    }

    /// A range with all its numbers.
    pub fn numbers(&self) -> Option<Range> {
        let written = self.words.iter().filter_map(|word| word.as_number()).map(Range::of);
        written.chain(self.range).reduce(Range::hull)
    }

    pub fn are_numbers(&self) -> bool {
        self.kinds == 0
            && self.places.is_empty()
            && self.words.iter().all(|word| word.as_number().is_some())
    }

    /// Whether each is of one of these kinds, or `or_places` a place.
    pub fn are_only(&self, kinds: u8, or_places: bool) -> bool {
        self.range.is_none()
            && self.words.is_empty()
            && self.kinds & !kinds == 0
            && (or_places || self.places.is_empty())
    }

    pub fn may_be(&self, word: Word) -> bool {
        self.words.binary_search(&word).is_ok()
            || match word.as_number() {
                Some(number) => self.range.is_some_and(|it| (it.low..=it.high).contains(&number)),
                None => self.kinds & ANY_WORD != 0,
            }
    }

    /// Says whether that added anything.
    pub fn add(&mut self, other: &Self) -> bool {
        let before = (self.range, self.words.len(), self.places.len(), self.kinds);
        self.range = self.range.into_iter().chain(other.range).reduce(Range::hull);
        self.kinds |= other.kinds;
        merge(&mut self.words, &other.words);
        merge(&mut self.places, &other.places);
        before != (self.range, self.words.len(), self.places.len(), self.kinds)
    }

    /// Those that could be in both.
    pub fn shared_with(&self, other: &Self) -> Self {
        let own = self.words.iter().filter(|&&word| other.may_be(word));
        let mut words: Vec<Word> = own.copied().collect();
        merge(
            &mut words,
            &other.words.iter().copied().filter(|&it| self.may_be(it)).collect::<Vec<_>>(),
        );
        let kinds = self.kinds & other.kinds;
        Self {
            range: self
                .range
                .zip(other.range)
                .and_then(|(own, other)| own.narrowed(Comparison::Equal, other)),
            words,
            places: self.places.iter().copied().filter(|it| other.places.contains(it)).collect(),
            kinds: if kinds & (ACTOR | PROP) == 0 { kinds & !GONE } else { kinds },
        }
    }

    /// Its numbers for which a comparison with some number of `right` can hold.
    pub fn narrowed(&self, how: Comparison, right: Range) -> Self {
        let passes = |word: &Word| {
            word.as_number().and_then(|it| Range::of(it).narrowed(how, right)).is_some()
        };
        Self {
            range: self.range.and_then(|range| range.narrowed(how, right)),
            words: self.words.iter().copied().filter(passes).collect(),
            ..Self::default()
        }
    }
}

fn merge<T: Copy + Ord>(sorted: &mut Vec<T>, more: &[T]) {
    for item in more {
        if let Err(at) = sorted.binary_search(item) {
            sorted.insert(at, *item);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLES: [f64; 11] = [-1e200, -3.0, -1.0, -0.5, 0.0, 1e-200, 0.5, 1.0, 2.0, 7.0, 1e200];

    /// Each range between two samples, with each sample in it.
    fn members() -> impl Iterator<Item = (Range, f64)> + Clone {
        let ends = (0..SAMPLES.len())
            .flat_map(|low| (low..SAMPLES.len()).map(move |high| &SAMPLES[low..=high]));
        ends.flat_map(|all| {
            all.iter()
                .map(|&it| (all.iter().copied().map(Range::of).reduce(Range::hull).unwrap(), it))
        })
    }

    fn has(range: Range, number: f64) -> bool {
        (range.low..=range.high).contains(&number) && (!range.is_whole || number.fract() == 0.0)
    }

    #[test]
    fn a_range_has_every_result_and_knows_of_every_fault() {
        use Arithmetic::{Add, Divide, Logistic, Max, Min, Multiply, Power, Remainder, Subtract};
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        for ((lefts, left), (rights, right)) in
            members().flat_map(|one| members().map(move |other| (one, other)))
        {
            for how in [Add, Subtract, Multiply, Divide, Remainder, Min, Max, Power, Logistic] {
                let ((range, may_fault), result) =
                    (lefts.apply(how, rights), how.apply(left, right));
                assert!(
                    if result.is_finite() { has(range, result) } else { may_fault },
                    "{left} {how:?} {right}"
                );
            }
            for how in [Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual] {
                let is_kept = lefts.narrowed(how, rights).is_some_and(|range| has(range, left));
                assert!(is_kept || !how.holds(left, right), "{left} {how:?} {right}");
            }
        }
    }
}
