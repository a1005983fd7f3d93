//! Checks a stage's `[[expect]]` entries, and says what the names in their conditions mean.

use loiter_compiler::Diagnostic;
use loiter_compiler::tooling::{
    Declared, Glossary, Objection, Question, Sort, closest, folded, id_of,
};
use loiter_runtime::bytecode::Scope;
use loiter_runtime::{Name, Value};
use rustc_hash::FxHashSet;

use super::Reader;
use crate::code::constant_values;
use crate::file::{self, StageFile, Text};
use crate::stage::{Actor, Argument, Change, Entity, Expectation, When};

/// All that an expectation may name.
struct Names<'a> {
    reader: &'a Reader<'a>,
    /// Those that a script or the stage has, whatever for.
    words: &'a FxHashSet<Name>,
}

impl Reader<'_> {
    /// Call it last, when the stage's words are known.
    pub fn expectations(&mut self, file: &StageFile) {
        let Some(first) = file.expect.first() else { return };
        if file.playback {
            return self.complain(first.span.clone(), "a playback has no expectations", |it| it);
        }
        let (source, words) = (self.source, self.known_words());
        let name = source.path.file_name().unwrap_or_default().to_string_lossy();
        let breaks: Vec<usize> = source.text.match_indices('\n').map(|(at, _)| at).collect();
        for entry in &file.expect {
            let (when, that) = (self.when(entry), entry.that.get_ref());
            match Question::compile(that, &Names { reader: self, words: &words }) {
                Ok(question) => self.stage.expectations.extend(when.map(|when| Expectation {
                    that: that.split_whitespace().collect::<Vec<_>>().join(" "),
                    when,
                    file: name.to_string(),
                    line: 1 + breaks.partition_point(|&at| at < entry.that.span().start) as u32,
                    question: question.into(),
                })),
                Err(objection) => self.object(&entry.that, objection),
            }
        }
    }

    /// A number in the words of an expectation.
    pub fn number_question(&mut self, text: &Text) -> Option<Question<Argument>> {
        let words = self.known_words();
        let question = Question::number(text.get_ref(), &Names { reader: self, words: &words });
        question.map_err(|objection| self.object(text, objection)).ok()
    }

    fn object(&mut self, text: &Text, Objection { message, hints }: Objection) {
        self.complain(text.span(), message, |error| {
            hints.into_iter().fold(error, Diagnostic::hint)
        });
    }

    fn when(&mut self, entry: &file::Expect) -> Option<When> {
        match (&entry.at, &entry.by, &entry.during) {
            (Some(_), None, None) => self.hour(&entry.at).map(|hour| When::At(hour % 24.0)),
            (None, Some(_), None) => {
                self.hour(&entry.by).map(|hour| When::By(if hour == 0.0 { 24.0 } else { hour }))
            }
            (None, None, Some(_)) => self.hours(&entry.during).map(|it| When::During(it.0, it.1)),
            _ => {
                let message = "an expectation has exactly one of `at`, `by` and `during`";
                let hint = r#"Write, say, `at = "13:00"` or `during = "22:00-6:00"`."#;
                self.complain(entry.span.clone(), message, |error| error.hint(hint));
                None
            }
        }
    }

    fn known_words(&self) -> FxHashSet<Name> {
        let stage = &self.stage;
        let mut words: FxHashSet<Name> = self.words.keys().copied().collect();
        words.extend(stage.locations.iter().flat_map(|location| &location.offers));
        words.extend(stage.actors.chunk_by(Actor::shares_profile).flat_map(|alike| &alike[0].tags));
        for (_, change) in stage.changes() {
            if let Change::Tags(tags) = change {
                words.extend(tags);
            }
        }
        for script in self.scripts.program.images() {
            words.extend(&script.lives.offers);
            words.extend(script.roles.iter().flat_map(|role| &role.tags).map(|tag| tag.0));
            words.extend(constant_values(script).filter_map(|value| match value {
                Value::Symbol(word) => Some(word),
                _ => None,
            }));
        }
        words
    }
}

impl Names<'_> {
    fn locations(&self) -> impl Iterator<Item = &str> {
        self.reader.stage.locations.iter().map(|location| &*location.name)
    }

    fn things(&self) -> impl Iterator<Item = &str> {
        let stage = &self.reader.stage;
        self.locations().chain(stage.cast()).chain(stage.props.iter().map(|prop| &*prop.name))
    }

    fn words(&self) -> Vec<&str> {
        let Reader { scripts, stage, .. } = self.reader;
        let spelling = |word| scripts.symbols.name(word).or(stage.names.get(&word).map(|it| &**it));
        let mut words: Vec<&str> = self.words.iter().copied().filter_map(spelling).collect();
        words.sort_unstable();
        words
    }

    fn unknown(&self, name: &str, sort: Sort) -> Objection {
        let (what, meant) = match sort {
            Sort::Actor => ("actor", closest(name, self.reader.stage.cast())),
            Sort::Place => ("location", closest(name, self.locations())),
            Sort::Thing => ("actor, prop or location", closest(name, self.things())),
            Sort::Word => ("tag or offer", closest(name, self.words())),
            Sort::Argument | Sort::Value => {
                let meant = closest(name, self.things()).or_else(|| closest(name, self.words()));
                let hint = meant
                    .map(did_you_mean)
                    .or(self.declared(name).err().and_then(|mut it| it.hints.pop()));
                let message = format!("neither the stage nor a script has the word `{name}`");
                return Objection::new(message).hint(hint);
            }
        };
        Objection::new(format!("there is no {what} `{name}`")).hint(meant.map(did_you_mean))
    }
}

impl Glossary for Names<'_> {
    type Thing = Argument;

    fn declared(&self, name: &str) -> Result<Declared, Objection> {
        let (id, scripts) = (id_of(name), self.reader.scripts);
        let index = &scripts.index;
        let Some(&relation) = index.declared.get(&id).and_then(|all| all.first()) else {
            let relations = scripts.program.images().flat_map(|script| &script.relations);
            let lasting = relations.filter(|it| !matches!(it.scope, Scope::Scene | Scope::Prop));
            let meant = closest(name, lasting.filter_map(|it| scripts.symbols.name(it.name)));
            let hint =
                "An expectation reads what is declared as `world`, `actor`, `need` or `location`.";
            return Err(Objection::new(format!("no script declares `{name}`"))
                .hint(meant.map_or(hint.to_owned(), did_you_mean)));
        };
        let places = index.place_arguments.get(&id).copied().unwrap_or(0);
        Ok(Declared { relation, places, rate: index.needs.get(&id).copied() })
    }

    fn thing(&self, name: &str, sort: Sort) -> Result<Option<Argument>, Objection> {
        let reader = self.reader;
        let place = reader.locations.get(&folded(name)).copied().map(Argument::Place);
        let entity = || match reader.find_entity(name, None) {
            Ok(entity) => Ok(entity.map(Argument::Entity)),
            Err(_) => Err(Objection::new(format!("several locations have a prop `{name}`"))),
        };
        let found = match sort {
            Sort::Actor => entity()?.filter(|it| matches!(it, Argument::Entity(Entity::Actor(_)))),
            Sort::Place => place,
            Sort::Thing | Sort::Value => entity()?.or(place),
            Sort::Argument => entity()?,
            Sort::Word => None,
        };
        let may_be_a_word = matches!(sort, Sort::Word | Sort::Argument | Sort::Value);
        if found.is_some() || (may_be_a_word && self.words.contains(&id_of(name))) {
            Ok(found)
        } else if sort == Sort::Argument && place.is_some() {
            let message =
                format!("`{name}` is a location, but this argument is not declared as one");
            let hint = "In the script's declaration, call the argument `place`.";
            Err(Objection::new(message).hint(hint.to_owned()))
        } else {
            Err(self.unknown(name, sort))
        }
    }

    fn is_a_name(&self, name: &str, is_used_once: bool) -> Result<bool, Objection> {
        let (reader, key) = (self.reader, folded(name));
        let entity = reader.entities.get(&key).map(|&entity| reader.stage.entity_name(entity));
        let place = reader.locations.get(&key).map(|&at| &*reader.stage.locations[at].name);
        if [entity, place].contains(&Some(name)) {
            return Ok(true);
        }
        // A variable that is used once stands for anything, so a slip would pass unnoticed.
        let meant =
            entity.or(place).or_else(|| closest(name, self.things())).filter(|_| is_used_once);
        let Some(meant) = meant else { return Ok(false) };
        let message =
            format!("`{name}` has a capital, and so is a variable that stands for anything");
        Err(Objection::new(message)
            .hint(format!("Did you mean `{meant}`? For anything, write `_`.")))
    }
}

fn did_you_mean(meant: &str) -> String {
    format!("Did you mean `{meant}`?")
}
