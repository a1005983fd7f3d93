//! Makes up scripts that use all of the language, over a vocabulary that [`crate::game`] knows.

use crate::harness::Dice;

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Actor,
    Chair,
    Dish,
    Number,
}
use Sort::{Actor, Chair, Dish, Number};

pub const DISHES: [&str; 3] = ["tea", "soup", "pie"];
pub const TAGS: [&str; 2] = ["staff", "child"];
const STATES: [&str; 4] = ["default", "busy", "done", "closing"];
const ACTIONS: [&str; 4] = ["wave", "sit", "eat", "talk"];

const DECLARATIONS: &str = "prop chair\nworld weather(dish)\nevent bell(dish)\nlocation note(dish)\n\
                            location owner(chair, who)\nactor knows(who, whom)\n";
const COUNTERS: &str =
    "scene cups = 2\nlocation stock(dish) = 1\nactor mood(who) = 0\nworld hour = 12\n";

const CHARACTER: &str = "maintain calm(who) = 0.8\ngoal rain(who) = -0.5\nliking likes(who, whom) = 0.3\nfading 0.6
Line:\n Group: hello(Who)\n Text: Hi.\n Cooldown: 3\nLine:\n Text: Hey.\n Cooldown: 5
Line:\n Condition: ready(Who) & .mood(.me, pleasure) < -0.1\n Text: Hm.\nLine:\n Condition: lamp\n Text: Light!\n";

/// Those that rules may change come first, and of those the scene's own.
const FACTS: [(&str, &[Sort]); 13] = [
    ("lamp", &[]),
    ("open", &[]),
    ("ready", &[Actor]),
    ("dish", &[Dish]),
    ("seat", &[Chair, Actor]),
    ("order", &[Actor, Dish]),
    ("bell", &[Dish]),
    ("due", &[Actor, Number]),
    ("note", &[Dish]),
    ("owner", &[Chair, Actor]),
    ("knows", &[Actor, Actor]),
    ("chair", &[Chair]),
    ("weather", &[Dish]),
];
const CHANGEABLE: usize = 11;

/// Whether a name of the vocabulary ends with its scene.
pub fn is_of_the_scene(name: &str) -> bool {
    FACTS[..8].iter().any(|fact| fact.0 == name)
}

/// How much of the language to use.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Everything,
    /// Few names and no numbers, so that rules often overlap and every run stays among few states.
    Small,
    /// Everything, and lines, scores and feelings too.
    Character,
}

struct Writer {
    dice: Dice,
    scope: Scope,
    roles: Vec<&'static str>,
    /// The variables that have values: `V0`, `V1`, ...
    bound: Vec<Sort>,
    enclosures: usize,
}

pub fn script(seed: u64, scope: Scope) -> String {
    let mut writer = Writer {
        dice: Dice::new(seed),
        scope,
        roles: Vec::new(),
        bound: Vec::new(),
        enclosures: 0,
    };
    let mut text = DECLARATIONS.to_owned() + if writer.is_full() { COUNTERS } else { "" };
    text += if scope == Scope::Character { CHARACTER } else { "" };
    text += &writer.declarations();
    text += &writer.roles();
    (0..2 + writer.dice.below(8)).for_each(|number| text += &writer.rule(number));
    text
}

impl Writer {
    fn is_full(&self) -> bool {
        self.scope != Scope::Small
    }

    /// A line that is there one time in `odds`.
    fn line(&mut self, odds: usize, key: &str, value: impl FnOnce(&mut Self) -> String) -> String {
        if self.dice.one_in(odds) { format!("{key} {}\n", value(self)) } else { String::new() }
    }

    fn choice(&mut self, odds: usize, key: &str, values: &[&str]) -> String {
        self.line(odds, key, |writer| writer.dice.pick(values).to_owned())
    }

    fn declarations(&mut self) -> String {
        self.choice(2, "start", &["dish(tea)", "lamp, dish(soup)", "open"])
            + &self.choice(6, "when", &["!weather(tea)", "!note(pie) | weather(soup)"])
            + &self.choice(4, "cooldown", &["2", "0.5"])
    }

    fn roles(&mut self) -> String {
        self.roles = ["host", "guest"][..self.dice.below(3)].to_vec();
        let count = self.roles.len();
        let role = |name| {
            format!("Role {name}:\n")
                + &self.choice(3, "  Min:", &["0", "1"])
                + &self.choice(1, "  Max:", &["1", "2", "any"])
                + &self.choice(4, "  Tags:", &["staff", "!child"])
                + &self.choice(4, "  Start:", &["busy"])
                + &self.choice(6, "  Join:", &["no"])
                + &self.choice(1, "  Rejoin:", &["0", "3"])
        };
        ["host", "guest"].into_iter().take(count).map(role).collect()
    }

    fn rule(&mut self, number: usize) -> String {
        self.bound.clear();
        let roles = [&self.roles[..], &["any"]].concat();
        let states = ["default", "default", "busy", "done", "closing", "any", "default, busy"];
        let mut text = format!("Rule r{number}:\n")
            + &self.choice(2, "  Role:", &roles)
            + &self.choice(2, "  State:", &states);
        if !self.dice.one_in(5) {
            text += &self.line(1, "  Pre:", Self::condition);
        }
        let has_action = !self.dice.one_in(6);
        if has_action {
            text += &self.line(1, "  Action:", Self::action);
            text += &self.line(6, "  Until:", Self::own_condition);
            text += &self.line(8, "  While:", Self::own_condition);
            text += &self.choice(6, "  Fail-State:", &STATES);
            text += &self.choice(6, "  Retry:", &["0", "1"]);
        }
        text + &self.line(4, "  Del:", Self::removal)
            + &self.line(2, "  Add:", Self::additions)
            + &self.line(3, "  Del-Deferred:", Self::removal)
            + &self.line(3, "  Add-Deferred:", Self::additions)
            + &self.choice(2, "  Next-State:", &STATES[..3])
            + &self.choice(8, "  Terminate:", &["yes", "yes", "scene"])
            + &self.choice(7, "  Interrupt:", &["yes"])
            + &self.choice(if has_action { 6 } else { 2 }, "  Cooldown:", &["1", "2.5"])
            + &self.rivalry()
    }

    fn rivalry(&mut self) -> String {
        if self.has_character(2) {
            format!("  Score: {} + .logistic({}, 0.2, 5)\n", self.known(Number), self.feeling())
        } else if self.has_character(4) {
            format!("  Weight: 0.1 - {}\n", self.feeling())
        } else {
            self.line(5, "  Weight:", |writer| writer.known(Number))
        }
    }

    fn has_character(&mut self, odds: usize) -> bool {
        self.scope == Scope::Character && self.dice.one_in(odds)
    }

    fn feeling(&mut self) -> String {
        let who = self.known(Actor);
        match self.dice.below(4) {
            0 => format!(".mood({who}, pleasure)"),
            1 => format!(".feels(.me, anger, {who})"),
            _ => {
                format!(".feels({who}, {})", self.dice.pick(&["fear", "hope", "pity", "distress"]))
            }
        }
    }

    fn own_condition(&mut self) -> String {
        self.enclosed(Self::condition)
    }

    fn enclosed(&mut self, write: impl FnOnce(&mut Self) -> String) -> String {
        let bound = self.bound.len();
        let text = write(self);
        // Its own variables get names that no later part has.
        let own = bound..self.bound.len();
        self.bound.truncate(bound);
        self.enclosures += 1;
        let mark = self.enclosures;
        own.rev()
            .fold(text, |text, own| text.replace(&format!("V{own}_"), &format!("W{own}x{mark}")))
    }

    fn condition(&mut self) -> String {
        let count = self.dice.pick(&[1, 1, 2, 2, 3]);
        let mut parts: Vec<String> = (0..count).map(|_| self.part()).collect();
        self.dice.shuffle(&mut parts);
        parts.join(" & ")
    }

    fn part(&mut self) -> String {
        if self.has_character(3) {
            let other = if self.dice.one_in(3) {
                self.feeling()
            } else {
                self.dice.pick(&["0", "0.05", "-0.02"]).into()
            };
            return format!("2 * {} {} {other}", self.feeling(), self.order());
        }
        match self.dice.below(if self.is_full() { 24 } else { 19 }) {
            0..=5 => self.fact(FACTS.len(), Self::pattern),
            6..=8 => {
                self.enclosed(|writer| format!("!{}", writer.fact(FACTS.len(), Self::pattern)))
            }
            9 => format!("!({})", self.own_condition()),
            10 => format!("({} | {})", self.own_condition(), self.own_condition()),
            11 => format!("{}({})", self.dice.pick(&[".any", ".anyOther"]), self.fresh(Actor)),
            12 => {
                let kinds = [("dish", Dish), ("chair", Chair), ("note", Dish), ("weather", Dish)];
                let (name, sort) = kinds[(self.enclosures + self.bound.len()) % kinds.len()];
                format!(".anyOf({name}, {})", self.fresh(sort))
            }
            13 => format!(".closestOf(chair, {}, .me)", self.fresh(Chair)),
            14 => format!(".oldest({})", self.fact(CHANGEABLE, Self::pattern)),
            15 => format!(".stateOf({}, {})", self.pattern(Actor), self.dice.pick(&STATES)),
            16 => format!(".doing({}, {})", self.pattern(Actor), self.dice.pick(&ACTIONS)),
            17 => {
                let sort = self.dice.pick(&[Actor, Dish]);
                format!(
                    "{} {} {}",
                    self.known(sort),
                    self.dice.pick(&["=", "!="]),
                    self.known(sort)
                )
            }
            18 => format!(".waited {} {}", self.order(), self.dice.pick(&[1, 3])),
            19 => format!("{} {} {}", self.known(Number), self.order(), self.known(Number)),
            20 => format!(".now {} {} + 2", self.order(), self.known(Number)),
            21 => format!(".count({}) {} 1", self.own_condition(), self.order()),
            22 => format!(".hasTag({}, {})", self.pattern(Actor), self.dice.pick(&TAGS)),
            _ => {
                let (of, near) = (self.known(Actor), self.fresh(Actor));
                format!(".anyOther({near}) & .infrontOf({near}, {of})")
            }
        }
    }

    fn order(&mut self) -> &'static str {
        self.dice.pick(&["<", "<=", ">", ">="])
    }

    /// One of the first `among` facts whose arguments can be written.
    fn fact(&mut self, among: usize, argument: fn(&mut Self, Sort) -> String) -> String {
        loop {
            let among = if self.is_full() || self.dice.one_in(4) { among } else { 5 };
            let (name, sorts) = self.dice.pick(&FACTS[..among]);
            if self.is_full() || !sorts.contains(&Number) {
                let args: Vec<String> = sorts.iter().map(|&sort| argument(self, sort)).collect();
                return format!("{name}({})", args.join(", "));
            }
        }
    }

    fn fresh(&mut self, sort: Sort) -> String {
        self.bound.push(sort);
        format!("V{}_", self.bound.len() - 1)
    }

    fn pattern(&mut self, sort: Sort) -> String {
        match self.dice.below(4) {
            0 => "_".into(),
            1 if sort != Chair && sort != Number => self.known(sort),
            _ => self.fresh(sort),
        }
    }

    /// A value that needs no new variable. One that should be a chair and is none makes for faults.
    fn known(&mut self, sort: Sort) -> String {
        let variables: Vec<usize> =
            (0..self.bound.len()).filter(|&at| self.bound[at] == sort).collect();
        if let Some(variable) = self.dice.pick_any(&variables).filter(|_| !self.dice.one_in(4)) {
            return format!("V{variable}_");
        }
        match (sort, self.dice.below(if self.is_full() { 9 } else { 3 })) {
            (Actor, _) => ".me".into(),
            (Chair | Dish, _) => self.dice.pick(&DISHES).into(),
            (Number, number @ 0..=2) => number.to_string(),
            (Number, 3..=6) => self.counter(),
            (Number, 7) => format!(".distance(.me, {})", self.known(Actor)),
            (Number, _) => {
                format!(
                    "({} {} cups)",
                    self.known(Number),
                    self.dice.pick(&["+", "-", "*", "/", "%"])
                )
            }
        }
    }

    fn counter(&mut self) -> String {
        match self.dice.below(3) {
            0 => "cups".into(),
            1 => format!("stock({})", self.known(Dish)),
            _ => format!("mood({})", self.known(Actor)),
        }
    }

    fn action(&mut self) -> String {
        let name = self.dice.pick(&ACTIONS);
        if self.has_character(4) {
            return format!("{name}(.line(hello({})))", self.known(Actor));
        }
        match self.dice.below(8) {
            0 => self.dice.pick(&[".wait", ".wait(1)", ".wait(2.5)"]).into(),
            1..=3 => name.into(),
            4 if self.is_full() => format!("{name}(.rand(0, 9), hour)"),
            _ => {
                let sort = self.dice.pick_any(&self.bound).unwrap_or(Dish);
                format!("{name}({})", self.known(sort))
            }
        }
    }

    fn removal(&mut self) -> String {
        self.fact(
            CHANGEABLE,
            |writer, sort| {
                if writer.dice.one_in(2) { "_".into() } else { writer.known(sort) }
            },
        )
    }

    fn additions(&mut self) -> String {
        let addition = |_| match self.dice.below(8) {
            _ if self.has_character(2) => {
                let (how, goal, owner) = (
                    self.dice.pick(&[".appraise", ".reappraise"]),
                    self.dice.pick(&["calm", "calm", "rain"]),
                    self.known(Actor),
                );
                format!(
                    "{how}({goal}({owner}), {}, {})",
                    self.dice.pick(&[-0.6, -0.2, 0.3]),
                    self.known(Actor)
                )
            }
            0 | 1 if self.is_full() => {
                format!(
                    "{} {} {}",
                    self.counter(),
                    self.dice.pick(&["=", "+=", "-="]),
                    self.dice.below(3)
                )
            }
            2 if self.is_full() => "due(.me, .floor(.now / 20))".into(),
            _ => loop {
                // An event can pile up without end.
                let fact = self.fact(CHANGEABLE, Self::known);
                if self.is_full() || !fact.starts_with("bell") {
                    break fact;
                }
            },
        };
        let additions: Vec<String> = (0..2).map(addition).collect();
        additions[..1 + self.dice.below(2)].join(", ")
    }
}
