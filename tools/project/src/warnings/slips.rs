//! Tells a slip of the fingers from another word.

use loiter_compiler::tooling::folded;
use loiter_runtime::Name;
use rustc_hash::FxHashMap;

/// So many names with one first letter are compared, which keeps the work in step with the stage.
const MOST_COMPARED: usize = 200;
const LONGEST: usize = 80;

/// Names that another could be a slip for.
#[derive(Default)]
pub(super) struct Vocabulary {
    spellings: FxHashMap<Name, String>,
    by_first_letter: FxHashMap<char, Vec<(Name, String)>>,
}

impl Vocabulary {
    pub fn add(&mut self, name: Name, spelling: &str) {
        if self.has(name) {
            return;
        }
        self.spellings.insert(name, spelling.to_owned());
        let spelling = folded(spelling);
        if let Some(first) = spelling.chars().next() {
            self.by_first_letter.entry(first).or_default().push((name, spelling));
        }
    }

    pub fn has(&self, name: Name) -> bool {
        self.spellings.contains_key(&name)
    }

    /// That of a name that it has.
    pub fn spelling(&self, name: Name) -> &str {
        &self.spellings[&name]
    }

    /// `is_paired` says of a name that the stage and the scripts already agree on it. Then `typed` may
    /// well be a second word, as `pray` is beside `pay`, and it takes more to call it a slip.
    pub fn meant_by(&self, typed: &str, is_paired: impl Fn(Name) -> bool) -> Option<Name> {
        let typed = Some(folded(typed)).filter(|typed| typed.len() <= LONGEST)?;
        let mut rivals =
            self.by_first_letter.get(&typed.chars().next()?)?.iter().take(MOST_COMPARED);
        rivals.find(|(name, known)| is_slip(&typed, known, is_paired(*name))).map(|found| found.0)
    }
}

fn is_slip(typed: &str, known: &str, is_paired: bool) -> bool {
    let [one, other] = [typed, known].map(|word| word.chars().count());
    // `seat1` and `seat2`, or `gate_a` and `gate_b`, are two things.
    let stem = |word| str::trim_end_matches(word, char::is_numeric);
    let lettered = |word| str::rsplit_once(word, '_').filter(|it| it.1.len() == 1).map(|it| it.0);
    if one.abs_diff(other) > 2
        || stem(typed) == stem(known)
        || lettered(typed).is_some_and(|stem| Some(stem) == lettered(known))
    {
        return false;
    }
    let longest = one.max(other);
    match strsim::osa_distance(typed, known) {
        1 if strsim::levenshtein(typed, known) == 2 => true,
        1 if is_paired => one != other && longest >= 6,
        1 => longest >= 4,
        2 => !is_paired && longest >= 8,
        _ => false,
    }
}
