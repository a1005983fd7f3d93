//! Finds the tags, kinds of prop, actions and words that a stage and its scripts spell differently.

use std::ops::Range;

use loiter_compiler::tooling::id_of;
use loiter_runtime::{Name, Site, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::asks::{Asks, Column, Origin, WordAsk};
use super::slips::Vocabulary;
use super::{Need, Reviewer, Warning};
use crate::file::{Mistake, Text};
use crate::production::Production;
use crate::read::Words;
use crate::stage::Argument;

const ALIKE: &str = "Spell the two alike.";

/// The names of one sort that one side has, each with where it first does.
struct Side<T> {
    order: Vec<Name>,
    places: FxHashMap<Name, T>,
    vocabulary: Vocabulary,
}

type OfStage = Side<Range<usize>>;
type OfScripts = Side<Asker>;

#[derive(Clone, Copy)]
enum Asker {
    Cell(Site),
    Script(Name),
}

/// What a stage puts in a column.
#[derive(Default)]
struct Supply {
    words: Vocabulary,
    has_entities: bool,
    has_places: bool,
}

impl<T> Side<T> {
    fn new() -> Self {
        Self { order: Vec::new(), places: FxHashMap::default(), vocabulary: Vocabulary::default() }
    }

    fn of(production: &Production, names: impl IntoIterator<Item = (Name, T)>) -> Self {
        let mut side = Self::new();
        names.into_iter().for_each(|(name, place)| side.add(name, &production.name(name), place));
        side
    }

    fn add(&mut self, name: Name, spelling: &str, place: T) {
        if !self.has(name) {
            self.order.push(name);
            self.places.insert(name, place);
            self.vocabulary.add(name, spelling);
        }
    }

    fn has(&self, name: Name) -> bool {
        self.places.contains_key(&name)
    }
}

impl Reviewer<'_> {
    pub(super) fn names(&mut self, asks: &Asks, words: &Words) {
        self.tags(asks, words);
        self.kinds(asks);
        self.actions(asks);
        self.words(asks, words);
    }

    fn tags(&mut self, asks: &Asks, words: &Words) {
        let production = self.production;
        let given = self.of_stage(self.file.tags());
        let asked = Side::of(production, asks.tags.iter().map(|it| (it.tag, Asker::Cell(it.site))));
        self.pair("the tag", &given, &asked, |tag| {
            asks.known.contains(&tag) || words.contains_key(&tag)
        });
        self.review.met.extend(given.order.iter().map(|&tag| Need::Tag(tag)));
        for ask in asks.tags.iter().filter(|ask| ask.is_awaited && !given.has(ask.tag)) {
            if !self.blamed.contains(&ask.tag) {
                let (place, tag) = (production.describe_site(ask.site), production.name(ask.tag));
                let message = format!("{place} asks for the tag `{tag}`, which nobody here has");
                let mistake = Mistake::at(self.scripts_line(), message)
                    .hint("That is never true on this stage. Give an actor the tag.");
                let excuse = Some(Need::Tag(ask.tag));
                self.warn(&[ask.tag], Warning { excuse, ..Warning::mismatch(mistake) });
            }
        }
    }

    fn kinds(&mut self, asks: &Asks) {
        let props = self.file.location.iter().flat_map(|location| &location.props);
        let given = self.of_stage(props.map(|prop| &prop.kind));
        let asked = asks.kinds.iter().map(|&(kind, script)| (kind, Asker::Script(script)));
        self.pair("the kind of prop", &given, &Side::of(self.production, asked), |_| false);
    }

    fn actions(&mut self, asks: &Asks) {
        let production = self.production;
        let given = self.of_stage(self.file.actions.iter().map(|action| &action.name));
        let asked = asks.actions.iter().map(|&(action, site)| (action, Asker::Cell(site)));
        let is_played = |action| production.index.actions.contains(&action);
        self.pair("the action", &given, &Side::of(production, asked), is_played);
        let allowed = &production.stage.notes.allowed;
        let unplayed = given.order.iter().filter(|action| {
            !is_played(**action) && !self.blamed.contains(action) && !allowed.contains(action)
        });
        self.review.unplayed = unplayed.map(|&action| production.name(action).into()).collect();
    }

    /// Warns of each name that only one side has, if the other has one that is nearly the same.
    fn pair(
        &mut self,
        sort: &str,
        given: &OfStage,
        asked: &OfScripts,
        is_used: impl Fn(Name) -> bool,
    ) {
        let spelling = |name| self.production.name(name);
        let strays = given.order.iter().filter(|&&name| !asked.has(name) && !is_used(name));
        let mut pairs: Vec<[Name; 2]> = strays
            .filter_map(|&name| {
                Some([name, asked.vocabulary.meant_by(&spelling(name), |it| given.has(it))?])
            })
            .collect();
        let explained: FxHashSet<Name> = pairs.iter().map(|pair| pair[1]).collect();
        let lacking = asked.order.iter().filter(|it| !given.has(**it) && !explained.contains(it));
        pairs.extend(lacking.filter_map(|&name| {
            let is_paired = |it| asked.has(it) || is_used(it);
            Some([given.vocabulary.meant_by(&spelling(name), is_paired)?, name])
        }));
        for [ours, theirs] in pairs {
            self.differ(sort, (ours, given.places[&ours].clone()), (theirs, asked.places[&theirs]));
        }
    }

    fn differ(&mut self, sort: &str, ours: (Name, Range<usize>), theirs: (Name, Asker)) {
        let production = self.production;
        let asker = match theirs.1 {
            Asker::Cell(site) => production.describe_site(site),
            Asker::Script(script) => format!("the script `{}`", production.name(script)),
        };
        let [one, other] = [ours.0, theirs.0].map(|name| production.name(name));
        let message = format!("the stage has {sort} `{one}`, but {asker} has `{other}`");
        self.warn(&[ours.0, theirs.0], Warning::mismatch(Mistake::at(ours.1, message).hint(ALIKE)));
    }

    fn words(&mut self, asks: &Asks, words: &Words) {
        let (production, supplies, entities) = (self.production, self.supplies(), self.entities());
        let locations = self.of_stage(self.file.location.iter().map(|location| &location.name));
        let mut seen = FxHashSet::default();
        for ask in asks.words.iter().filter(|ask| seen.insert((ask.word, ask.site, ask.against))) {
            let Origin::Column(column) = ask.against else {
                if ask.against == Origin::Entity {
                    self.against_entity(ask, &entities);
                }
                continue;
            };
            let (supply, written) = (supplies.get(&column), asks.written.get(&column));
            if supply.is_some_and(|supply| supply.words.has(ask.word))
                || written.is_some_and(|it| it.is_open || it.words.contains(&ask.word))
            {
                continue;
            }
            let has_entities = supply.is_some_and(|supply| supply.has_entities)
                || written.is_some_and(|written| written.has_entities);
            let is_paired = |word| asks.known.contains(&word);
            if supply.is_some_and(|supply| supply.has_places) && locations.has(ask.word) {
                self.against_place(ask, locations.places[&ask.word].clone());
            } else if has_entities && self.namesake(ask.word, &entities).is_some() {
                self.against_entity(ask, &entities);
            } else if !self.blamed.contains(&ask.word)
                && let Some(ours) =
                    supply.and_then(|it| it.words.meant_by(&production.name(ask.word), is_paired))
            {
                let theirs = (ask.word, Asker::Cell(ask.site));
                self.differ("the word", (ours, words[&ours].clone()), theirs);
            }
        }
        self.stray_words(asks, words, &entities);
    }

    /// A word of the stage's that no script has may be handed on by a variable, or be a slip.
    fn stray_words(&mut self, asks: &Asks, words: &Words, entities: &OfStage) {
        let production = self.production;
        let matched = asks.words.iter().map(|ask| (ask.word, Asker::Cell(ask.site)));
        let added = asks.added.iter().map(|&(word, site)| (word, Asker::Cell(site)));
        let asked = Side::of(production, matched.chain(added));
        let offers = production.stage.locations.iter().flat_map(|location| &location.offers);
        let offers: FxHashSet<&Name> = offers.collect();
        let is_known = |word| asks.known.contains(word) || offers.contains(word);
        let mut strays: Vec<_> = words.iter().filter(|it| !is_known(it.0)).collect();
        strays.sort_by_key(|(word, span)| (span.start, **word));
        for (&word, span) in strays {
            let spelling = production.name(word);
            if self.blamed.contains(&word) {
                continue;
            }
            if let Some(theirs) = asked.vocabulary.meant_by(&spelling, |it| words.contains_key(&it))
            {
                self.differ("the word", (word, span.clone()), (theirs, asked.places[&theirs]));
            } else if let Some(meant) = entities.vocabulary.meant_by(&spelling, |_| true) {
                let message = format!("`{spelling}` is no actor or prop, and so is only a word");
                let hint = format!("Did you mean `{}`?", entities.vocabulary.spelling(meant));
                self.warn(
                    &[word],
                    Warning::mismatch(Mistake::at(span.clone(), message).hint(hint)),
                );
            }
        }
    }

    fn against_entity(&mut self, ask: &WordAsk, entities: &OfStage) {
        let production = self.production;
        let (word, namesake) = (production.name(ask.word), self.namesake(ask.word, entities));
        // A param such as `boss = nobody` is a way to say that there is no such actor.
        let is_typed = production.symbols.cell(ask.site).is_some_and(|it| !it.text.contains('$'));
        if namesake.is_none() && (ask.is_unequal || !is_typed) {
            return;
        }
        self.review.namesakes.entry(ask.site).or_default().push(ask.word);
        let message = format!(
            "{} compares an actor or a prop with the word `{word}`, and the two are never equal",
            production.describe_site(ask.site)
        );
        let hint = format!(
            "A script cannot call one by its name. Give an actor a tag and ask `.hasTag(X, {word})`, \
             or name it in a fact of the stage."
        );
        let mistake = Mistake::at(namesake.unwrap_or(self.scripts_line()), message).hint(hint);
        self.warn(&[ask.word], Warning::mismatch(mistake));
    }

    fn against_place(&mut self, ask: &WordAsk, namesake: Range<usize>) {
        let (cell, word) =
            (self.production.describe_site(ask.site), self.production.name(ask.word));
        let message =
            format!("{cell} compares a place with the word `{word}`, and the two are never equal");
        let hint = format!(
            "A script cannot call a location by its name. Have it offer `{word}`, and ask `.place({word}, P)`."
        );
        self.warn(&[ask.word], Warning::mismatch(Mistake::at(namesake, message).hint(hint)));
    }

    /// Where the stage names an actor or a prop like this word, perhaps with the number of a `count`.
    fn namesake(&self, word: Name, entities: &OfStage) -> Option<Range<usize>> {
        let stem = id_of(self.production.name(word).trim_end_matches(char::is_numeric));
        entities.places.get(&word).or(entities.places.get(&stem)).cloned()
    }

    fn entities(&self) -> OfStage {
        let props = self.file.location.iter().flat_map(|location| &location.props);
        self.of_stage(self.file.actor.iter().map(|it| &it.name).chain(props.map(|it| &it.name)))
    }

    fn of_stage<'t>(&self, texts: impl Iterator<Item = &'t Text>) -> OfStage {
        let mut side = Side::new();
        texts.for_each(|text| side.add(id_of(text.get_ref()), text.get_ref(), text.span()));
        side
    }

    fn supplies(&self) -> FxHashMap<Column, Supply> {
        let mut supplies = FxHashMap::<Column, Supply>::default();
        for statement in self.production.stage.statements() {
            for (position, arg) in statement.args.iter().enumerate() {
                let supply = supplies.entry((statement.name, position)).or_default();
                match *arg {
                    Argument::Plain(Value::Symbol(word)) => {
                        supply.words.add(word, &self.production.name(word));
                    }
                    Argument::Entity(_) => supply.has_entities = true,
                    Argument::Place(_) => supply.has_places = true,
                    Argument::Plain(_) | Argument::Any => {}
                }
            }
        }
        supplies
    }
}
