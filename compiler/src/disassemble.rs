//! Lists bytecode for a person to read, with names and cells if there are symbols.

use loiter_runtime::bytecode::{
    Action, Address, Call, Comparison, Constant, Edit, Emotions, Formula, Instruction, Kind,
    Length, Lives, ME, MOODS, Operand, Piece, Prompt, Role, Rule, Script, Seconds, Slot, Span,
    Step, Term, Terminate,
};
use loiter_runtime::{Emotion, Name, Program, Site, Symbols};

use crate::diagnostic::printable;
use crate::syntax::quote;

/// The listing of every script. Its layout is not a promise.
pub fn disassemble(program: &Program, symbols: &Symbols) -> String {
    let mut text = String::new();
    for script in program.images() {
        Listing { script, symbols, variables: &[], text: &mut text }.script();
    }
    text
}

struct Listing<'a> {
    script: &'a Script,
    symbols: &'a Symbols,
    variables: &'a [String],
    text: &'a mut String,
}

impl Listing<'_> {
    fn script(&mut self) {
        let script = self.script;
        self.line(0, format!("script {} ({})", self.name(script.name), script.name));
        for relation in &script.relations {
            let kind = match relation.kind {
                Kind::Fact => "fact".to_owned(),
                Kind::Event => "event".to_owned(),
                Kind::Counter { unchanged } => format!("counter = {unchanged}"),
            };
            let scope = format!("{:?}", relation.scope).to_lowercase();
            self.line(
                1,
                format!("{scope} {}/{}: {kind}", self.name(relation.name), relation.arity),
            );
        }
        script.roles.iter().enumerate().for_each(|(index, role)| self.role(index, role));
        script.start.iter().for_each(|step| self.step("start", step));
        for (label, conditions) in
            [("when", &script.when), ("never", &script.never), ("possible", &script.possible)]
        {
            conditions.iter().for_each(|&entry| self.code(label, Some(entry)));
        }
        script.cooldown.iter().for_each(|formula| self.formula("cooldown", formula));
        script
            .closing_seconds
            .iter()
            .for_each(|seconds| self.line(1, format!("closing {seconds}")));
        for (number, line) in script.lines.iter().enumerate() {
            let text = self.operand(Operand::Constant(line.text));
            self.line(
                1,
                format!(
                    "line {number} {text}: specificity {}, cooldown {}",
                    line.specificity, line.cooldown_seconds
                ),
            );
            self.code("if", line.condition);
            let speaker =
                (line.speaker != ME).then(|| format!("said by {}", self.slot(line.speaker)));
            let then = line.then.map(|call| format!("then {}", self.call(&call)));
            let notes =
                line.is_mixed.then(|| "mix".to_owned()).into_iter().chain(speaker).chain(then);
            notes.for_each(|note| self.line(2, note));
        }
        let Emotions { goals, liking, fading } = &script.emotions;
        let goals = goals.iter().map(|&(goal, is_maintained)| {
            format!("{} {}", if is_maintained { "maintain" } else { "goal" }, self.relation(goal))
        });
        let emotions: Vec<String> = goals
            .chain(liking.map(|liking| format!("liking {}", self.relation(liking))))
            .chain(fading.map(|factor| format!("fading {factor}")))
            .collect();
        emotions.into_iter().for_each(|note| self.line(1, note));
        self.lives();
        let described = self.symbols.script(script.name).map_or(&[][..], |symbols| &symbols.rules);
        for (number, rule) in script.rules.iter().enumerate() {
            self.variables = described.get(number).map_or(&[], |rule| &rule.variables);
            self.rule(number, rule);
        }
        self.line(0, String::new());
    }

    fn lives(&mut self) {
        let Lives {
            is_routine,
            is_director,
            offers,
            needs,
            lasts,
            measured,
            rates,
            place_arguments: _,
        } = &self.script.lives;
        let lasts = lasts.iter().map(|it| ("lasts", it));
        let lasts = lasts.chain(measured.iter().map(|it| ("measured", it)));
        let lasts = lasts.map(|(word, &(action, length))| match length {
            Length::Seconds([low, high]) => format!("{word} {} = {low}..{high}", self.name(action)),
            Length::Walk => format!("{word} {} = walk", self.name(action)),
        });
        let notes: Vec<String> = (is_routine.then(|| "routine".to_owned()).into_iter())
            .chain(is_director.then(|| "director".to_owned()))
            .chain(offers.iter().map(|&offer| format!("offers {}", self.name(offer))))
            .chain(
                needs
                    .iter()
                    .map(|&(need, rate)| format!("need {} rising {rate}", self.relation(need))),
            )
            .chain(lasts)
            .chain(rates.iter().map(|&(rate, action, share)| {
                format!("{} {} = {share}", format!("{rate:?}").to_lowercase(), self.name(action))
            }))
            .chain(
                self.script
                    .renames
                    .iter()
                    .map(|it| format!("renamed {:?} #{:08x} to #{:08x}", it.kind, it.from, it.to)),
            )
            .collect();
        notes.into_iter().for_each(|note| self.line(1, note));
    }

    fn role(&mut self, index: usize, role: &Role) {
        let max = role.max.map_or("any".to_owned(), |max| max.to_string());
        let tags = role
            .tags
            .iter()
            .map(|&(tag, wanted)| format!(" {}{}", if wanted { "" } else { "!" }, self.name(tag)));
        self.line(
            1,
            format!(
                "role {}: {}..{max}, tags [{}], start {}, join {}, rejoin {}",
                self.name(role.name),
                role.min,
                tags.collect::<String>().trim(),
                self.state(role.start),
                role.join,
                role.rejoin_seconds
            ),
        );
        for state in (0..self.script.states.len() as u16).map(Some).chain([None]) {
            let rules = self.script.rules_for(index, state);
            if !rules.is_empty() {
                self.line(
                    2,
                    format!(
                        "in {}: rules {rules:?}",
                        state.map_or("any".into(), |state| self.state(state))
                    ),
                );
            }
        }
    }

    fn rule(&mut self, number: usize, rule: &Rule) {
        let name =
            rule.name.map(|name| format!(" {}", quote(&self.name(name)))).unwrap_or_default();
        self.line(0, String::new());
        self.line(1, format!("rule {number}{name}{}", self.cell(rule.cell)));
        // What leads up to the action comes first, in the order in which it runs.
        let early = [
            "task",
            "interrupt",
            "pause",
            "precondition",
            "weight",
            "score",
            "cost",
            "line",
            "fire",
            "action",
            "then",
            "with",
            "keep",
        ];
        let mut pieces = rule.pieces();
        pieces.sort_by_key(|(label, _)| {
            early.iter().position(|it| it == label).unwrap_or(usize::MAX)
        });
        for (label, piece) in pieces.into_iter().filter(|(_, piece)| !piece.is_blank()) {
            self.piece(label, piece);
        }
        for action in rule.actions() {
            if let Action::Achieve(goal) = *action {
                self.code("goal", Some(goal));
            }
        }
    }

    fn piece(&mut self, label: &str, piece: Piece) {
        let note = match piece {
            Piece::Condition(entry) => return self.code(label, entry),
            Piece::Formula(formula) => {
                return formula.iter().for_each(|it| self.formula(label, it));
            }
            Piece::Step(step) => return self.step(label, &step),
            Piece::Start { action, modifiers, cooldown } => {
                return self.start(action, modifiers, cooldown);
            }
            Piece::Prompt(None)
            | Piece::State(None)
            | Piece::Role(None)
            | Piece::Terminate(Terminate::No) => return,
            Piece::Prompt(Some(Prompt { group, lines, args, into })) => {
                let call = self.call(&Call { name: group, args });
                format!("{} <- one of lines {:?}, {call}", self.slot(into), lines.range())
            }
            Piece::State(Some(state)) => format!("{label} {}", self.state(state)),
            Piece::Flag(_) => label.to_owned(),
            Piece::Terminate(Terminate::Actor) => "then leave".to_owned(),
            Piece::Terminate(Terminate::Scene) => "then close the scene".to_owned(),
            Piece::Terminate(Terminate::Failed) => "then leave, and fail the visit".to_owned(),
            Piece::Terminate(Terminate::TaskDone) => "then the task is done".to_owned(),
            Piece::Terminate(Terminate::TaskFailed) => "then the task fails".to_owned(),
            Piece::Role(Some(role)) => {
                format!("{label} {}", self.name(self.script.roles[usize::from(role)].name))
            }
            Piece::Partners(partners) => {
                for partner in partners {
                    let who = self.slot(partner.who);
                    partner
                        .actions
                        .iter()
                        .for_each(|call| self.line(2, format!("{who} plays {}", self.call(call))));
                    self.piece(&format!("{who} becomes"), Piece::Role(partner.next_role));
                }
                return;
            }
            Piece::Actions(actions) => {
                let actions: Vec<String> =
                    actions.iter().filter_map(|&it| self.action(it)).collect();
                format!("{label} {}", actions.join(", "))
            }
            Piece::Names(names) => {
                let names: Vec<String> = names.iter().map(|&name| self.name(name)).collect();
                format!("{label} {}", names.join(", "))
            }
            Piece::Seconds(seconds) => format!("{label} {seconds}"),
            Piece::Kept(slots) => {
                let slots: Vec<String> = slots.iter().map(|&slot| self.slot(slot)).collect();
                format!("{label} {}", slots.join(", "))
            }
        };
        self.line(2, note);
    }

    fn start(&mut self, action: Action, modifiers: &[Call], cooldown: Option<Seconds>) {
        let cooldown = cooldown.map(|seconds| format!("cooldown {}", self.operand(seconds.value)));
        let action = self.action(action);
        let modifiers = modifiers.iter().map(|modifier| format!("with {}", self.call(modifier)));
        let notes: Vec<String> = cooldown.into_iter().chain(action).chain(modifiers).collect();
        notes.into_iter().for_each(|note| self.line(2, note));
    }

    fn action(&self, action: Action) -> Option<String> {
        Some(match action {
            Action::None => return None,
            Action::Wait(None) => "wait".to_owned(),
            Action::Wait(Some(seconds)) => format!("wait {}", self.operand(seconds.value)),
            Action::Play(call) => format!("play {}", self.call(&call)),
            Action::Do(call, _) => format!("do {}", self.call(&call)),
            Action::Achieve(_) => "achieve".to_owned(),
            Action::Converse(call, _) => format!("converse {}", self.call(&call)),
            Action::Visit(call, None) => format!("visit {}", self.terms(call.args)),
            Action::Visit(call, Some(role)) => {
                format!("visit {} as {}", self.terms(call.args), self.operand(role))
            }
        })
    }

    fn formula(&mut self, label: &str, formula: &Formula) {
        self.code(label, formula.code);
        self.line(2, format!("{label} {}", self.operand(formula.result)));
    }

    fn step(&mut self, label: &str, step: &Step) {
        self.code(label, step.values);
        let changes = &self.script.changes;
        for change in changes[step.removals.range()].iter().chain(&changes[step.additions.range()])
        {
            let place = change.place.map(|place| format!("at {}, ", self.operand(place)));
            let fact = place.unwrap_or_default() + &self.fact(change.relation, change.args);
            self.line(
                2,
                match change.edit {
                    Edit::Remove => format!("{label}: remove {fact}"),
                    Edit::Add => format!("{label}: add {fact}"),
                    Edit::Signal(to) => format!("{label}: signal {fact} {}", self.operand(to)),
                    Edit::Order(to) => format!("{label}: order {fact} {}", self.operand(to)),
                    Edit::Appraise { details, is_absolute } => format!(
                        "{label}: {}appraise {fact} {}",
                        if is_absolute { "re" } else { "" },
                        self.terms(details)
                    ),
                    Edit::Set(amount) => format!("{label}: {fact} = {}", self.operand(amount)),
                    Edit::Increase(amount) => {
                        format!("{label}: {fact} += {}", self.operand(amount))
                    }
                    Edit::Decrease(amount) => {
                        format!("{label}: {fact} -= {}", self.operand(amount))
                    }
                },
            );
        }
    }

    fn code(&mut self, label: &str, entry: Option<Address>) {
        let Some(entry) = entry else { return };
        self.line(2, format!("{label}:{}", self.cell(self.script.cell_at(entry))));
        for (address, instruction) in self.script.code_from(entry) {
            self.line(3, format!("{address:04}  {}", self.instruction(instruction)));
        }
    }

    fn instruction(&self, instruction: Instruction) -> String {
        use Instruction as I;
        let operands: Vec<String> =
            instruction.operands().map(|operand| self.operand(operand)).collect();
        let (values, into) =
            (operands.join(", "), |slot, value: &str| format!("{} <- {value}", self.slot(slot)));
        let item = |relation, item| format!("{}({})", self.relation(relation), self.term(item));
        let (opcode, detail) = match instruction {
            I::Accept => ("accept", String::new()),
            I::Jump { to } => ("jump", format!("to {to:04}")),
            I::Either { or } => ("either", format!("or {or:04}")),
            I::Not { end } => ("not", format!("then {end:04}")),
            I::Count { into: slot, end } => {
                ("count", into(slot, &format!("tallies, then {end:04}")))
            }
            I::Tally { values } => ("tally", self.terms(values)),
            I::Each { relation, args } => ("each", self.fact(relation, args)),
            I::Has { relation, args, expected } => {
                (if expected { "has" } else { "lacks" }, self.fact(relation, args))
            }
            I::Oldest { relation, args } => ("oldest", self.fact(relation, args)),
            I::AnyOf { relation, item: term, .. } => ("any-of", item(relation, term)),
            I::ClosestOf { relation, item: term, from } => {
                ("closest", format!("{} from {}", item(relation, term), self.operand(from)))
            }
            I::AnyActor { actor, but_me, .. } => {
                (if but_me { "any-other" } else { "any" }, self.term(actor))
            }
            I::Describe { by, args } => {
                ("describe", format!("{} {}", format!("{by:?}").to_lowercase(), self.terms(args)))
            }
            I::Compare { how, .. } => ("compare", operands.join(sign(how))),
            I::CompareClock { how, slope, .. } => {
                ("clock", format!("{}, slope {slope}", operands.join(sign(how))))
            }
            I::InFront { .. } => ("in-front", values),
            I::Copy { into: slot, .. } => ("copy", into(slot, &values)),
            I::Clear { slot } => ("clear", self.slot(slot)),
            I::Unify { slot, .. } => ("unify", into(slot, &values)),
            I::Compute { how, into: slot, .. } => {
                ("compute", into(slot, &format!("{} {values}", format!("{how:?}").to_lowercase())))
            }
            I::Abs { into: slot, .. } => ("abs", into(slot, &values)),
            I::Floor { into: slot, .. } => ("floor", into(slot, &values)),
            I::Rand { into: slot, .. } => ("rand", into(slot, &values)),
            I::Distance { into: slot, .. } => ("distance", into(slot, &values)),
            I::Counter { into: slot, relation, args } => {
                ("counter", into(slot, &self.fact(relation, args)))
            }
            I::Feeling { into: slot, which, args } => {
                let name = Emotion::ALL
                    .iter()
                    .map(|emotion| emotion.as_str())
                    .chain(MOODS)
                    .nth(which.into());
                (
                    "feeling",
                    into(slot, &format!("{}{}", name.unwrap_or_default(), self.terms(args))),
                )
            }
            I::Fading { sides } => ("fading", self.terms(sides)),
            I::Now { into: slot } => ("now", self.slot(slot)),
            I::Waited { into: slot } => ("waited", self.slot(slot)),
            I::At { .. } => ("at", values),
            I::Place { offer, place } => {
                ("place", format!("{}, {}", self.operand(offer), self.term(place)))
            }
            I::Here { into: slot } => ("here", self.slot(slot)),
            I::Between { .. } => ("between", values),
            I::Day { into: slot, which } => {
                ("day", into(slot, &format!("{which:?}").to_lowercase()))
            }
            I::Need { into: slot, relation, args, is_ahead } => {
                (if is_ahead { "ahead" } else { "need" }, into(slot, &self.fact(relation, args)))
            }
            I::Drifting { sides } => ("drifting", self.terms(sides)),
            I::Sense { by, args } => {
                ("sense", format!("{} {}", format!("{by:?}").to_lowercase(), self.terms(args)))
            }
            I::Resumed => ("resumed", String::new()),
        };
        format!("{opcode:<10}{detail}")
    }

    fn call(&self, call: &Call) -> String {
        format!("{}{}", self.name(call.name), self.terms(call.args))
    }

    fn fact(&self, relation: u16, args: Span) -> String {
        format!("{}{}", self.relation(relation), self.terms(args))
    }

    fn relation(&self, relation: u16) -> String {
        self.name(self.script.relations[usize::from(relation)].name)
    }

    fn terms(&self, span: Span) -> String {
        let terms: Vec<String> =
            self.script.terms[span.range()].iter().map(|&term| self.term(term)).collect();
        if terms.is_empty() { String::new() } else { format!("({})", terms.join(", ")) }
    }

    fn term(&self, term: Term) -> String {
        match term {
            Term::Any => "_".to_owned(),
            Term::Bind(slot) => format!("?{}", self.slot(slot)),
            Term::Is(operand) => self.operand(operand),
        }
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Slot(slot) => self.slot(slot),
            Operand::Constant(index) => match &self.script.constants[index as usize] {
                Constant::Number(number) => number.to_string(),
                Constant::Symbol(name) => self.name(*name),
                Constant::Text(text) => quote(text),
                Constant::Line { id, text } => format!("{id} {}", quote(text)),
            },
        }
    }

    fn slot(&self, slot: Slot) -> String {
        if slot == ME {
            return ".me".to_owned();
        }
        let named = self.variables.get(usize::from(slot) - 1).filter(|name| *name != "_");
        named.cloned().unwrap_or_else(|| format!("%{slot}"))
    }

    fn state(&self, state: u16) -> String {
        self.name(self.script.states[usize::from(state)])
    }

    fn name(&self, name: Name) -> String {
        self.symbols.name(name).map_or_else(|| name.to_string(), str::to_owned)
    }

    fn cell(&self, cell: u32) -> String {
        self.symbols
            .cell(Site::new(self.script.name, cell))
            .map(|cell| format!("  ; {cell}"))
            .unwrap_or_default()
    }

    fn line(&mut self, indent: usize, text: String) {
        self.text.extend(["  ".repeat(indent).as_str(), printable(text.trim_end()).as_str(), "\n"]);
    }
}

fn sign(how: Comparison) -> &'static str {
    match how {
        Comparison::Equal => " = ",
        Comparison::NotEqual => " != ",
        Comparison::Less => " < ",
        Comparison::LessOrEqual => " <= ",
        Comparison::Greater => " > ",
        Comparison::GreaterOrEqual => " >= ",
    }
}
