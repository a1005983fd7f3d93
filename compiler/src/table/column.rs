//! The one table of columns, and the one of declarations.

/// The kinds of table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Table {
    Rules,
    Roles,
    Declarations,
    Lines,
}

macro_rules! columns {
    ($($variant:ident $table:ident [$($name:literal),+] $help:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Column {
            $($variant,)*
        }

        impl Column {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its usual name, then the others.
            pub fn names(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &[$($name),+],)* }
            }

            /// What a writer puts there.
            pub fn help(self) -> &'static str {
                match self { $(Self::$variant => $help,)* }
            }

            fn table(self) -> Table {
                match self { $(Self::$variant => Table::$table,)* }
            }
        }
    };
}

columns! {
    Rule Rules ["RULE"] "An optional name for the rule, shown in traces and reports."
    Role Rules ["ROLE"] "In a table of rules: one or more roles, or any; blank repeats the rule above. In a table of roles: its name."
    State Rules ["STATE"] "One or more states, or any. Blank repeats the rule above; at the top it is default."
    Task Rules ["TASK"] "Makes this rule a way to do a task, such as fetch(Item). It fires only inside .do(fetch(flour))."
    During Rules ["DURING"] "The hours in which the rule fires, such as 8:00-17:00, or a list of them. When they are over, its action is cancelled."
    Precondition Rules ["PRECONDITION", "PRE"] "What must be true for the rule to fire, such as seat(Seat) & !taken(Seat, _). Blank is always true."
    Action Rules ["ACTION"] "What the game plays, such as sit(Seat), or .wait, .visit, .do, .achieve or .converse. A list plays in order. With none, the rule finishes at once."
    Target Rules ["TARGET"] "The first arguments of the action, if you like them in a column of their own."
    Modifier Rules ["ACTION_MODIFIER"] "Terms handed to the game with the action, such as slowly, volume(2)."
    With Rules ["WITH"] "What other actors do at the same time, such as Partner does follow(.me). Partner becomes guest changes a role."
    Del Rules ["DEL", "CONSUME_FLAG"] "Facts removed when the rule fires. _ matches anything."
    Add Rules ["ADD", "RAISE_FLAG"] "Facts added and counters changed when the rule fires. Facts that name .me are given back if the action fails."
    DelDeferred Rules ["DEL_DEFERRED", "ON_FINISH_CONSUME_FLAG"] "Facts removed when the action finishes."
    AddDeferred Rules ["ADD_DEFERRED", "ON_FINISH_RAISE_FLAG"] "Facts added and counters changed when the action finishes."
    NextState Rules ["NEXT_STATE"] "The actor's state once the action finishes."
    NextRole Rules ["NEXT_ROLE"] "The actor's role once the action finishes. The rule matches only if that role has room."
    Terminate Rules ["TERMINATE"] "Once the action finishes: yes makes the actor leave, failed also fails its visit, and scene closes the scene. In a task, done and failed end the task."
    FailState Rules ["FAIL_STATE"] "The actor's state if the action fails."
    Retry Rules ["RETRY"] "Seconds that the rule pauses after its action fails. Blank is 5."
    Until Rules ["UNTIL"] "A condition that finishes the action early, as a success."
    While Rules ["WHILE"] "A condition without which the action fails."
    Interrupt Rules ["INTERRUPT"] "yes lets this rule cancel a running action that was started by a rule below it. With pause, that action goes on afterwards."
    OpenTo Rules ["OPEN_TO"] "In a routine: offers, such as chat. A location nearby that makes one may take the actor for a while."
    Cooldown Rules ["COOLDOWN"] "Seconds from firing until this actor may fire the rule again. For a line: until anyone may say it again."
    Weight Rules ["WEIGHT"] "A number. Of neighbouring rules that all have one, one that matches is drawn in proportion to it."
    Score Rules ["SCORE"] "A number. Of neighbouring rules that all have one, the match with the highest fires."
    Cost Rules ["COST"] "A number above 0. A rule that has one fires only as a step of a plan, and .achieve finds the cheapest."
    Min Roles ["MIN"] "How many actors the role needs to start, and to go on. Blank is 1."
    Max Roles ["MAX"] "How many actors the role takes: a number, or any. Blank is MIN, and at least 1."
    Tags Roles ["TAGS"] "Tags that an actor must have. Write !child for one that it must lack."
    Start Roles ["START"] "The role's first state. Blank is default."
    Join Roles ["JOIN"] "Whether actors may join a running scene in this role: yes or no. Blank is yes."
    Rejoin Roles ["REJOIN"] "Seconds after leaving until the actor may enter this location again. Blank is 60."
    Declare Declarations ["DECLARE"] "The kind of declaration, such as prop, location, world, event, start, param or include."
    Value Declarations ["VALUE"] "What is declared, such as chair, or stock(item) = 5."
    Id Lines ["ID"] "The name by which the game and translators know the line. Blank makes one from the group and the text."
    Group Lines ["GROUP"] "What a rule asks for with .line or .converse, such as greeting(Guest). Blank repeats the line above."
    Speaker Lines ["SPEAKER"] "In a conversation: the variable of the group that says this line. Blank is whoever started it."
    Condition Lines ["CONDITION"] "What must be true for the line to be said. The line with the most parts joined by & wins."
    Text Lines ["TEXT"] "The words, as they are to be shown. {Guest} shows a variable of the group, and {Me} the speaker."
    Then Lines ["THEN"] "In a conversation: the group of the next line, such as reply(Other). Blank ends it."
    Mix Lines ["MIX"] "yes lets this line take turns with those that have longer conditions, which would otherwise always win."
}

/// What a cell in a header row says about its column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Heading {
    Known(Column),
    Notes,
    Unknown,
}

impl Column {
    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// The name of a later column is a word like any other when a row or a line could be something else,
    /// so that a script is read as it was before there was such a column.
    pub fn is_reserved(self) -> bool {
        use Column::*;
        !matches!(self, During | OpenTo | Task | With | NextRole | Cost | Speaker | Then | Mix)
    }

    pub fn reserved_names() -> impl Iterator<Item = &'static &'static str> {
        Self::ALL.iter().filter(|column| column.is_reserved()).flat_map(|column| column.names())
    }

    pub fn is_in(self, table: Table) -> bool {
        self.table() == table
            || matches!((self, table), (Self::Role, Table::Roles) | (Self::Cooldown, Table::Lines))
    }
}

impl Table {
    /// The kind of table that most of these columns belong to.
    pub fn with(columns: impl Iterator<Item = Column> + Clone) -> Self {
        let own = |table| {
            columns
                .clone()
                .filter(|&c| c != Column::Role && c.is_reserved() && c.table() == table)
                .count()
        };
        let kinds = [Self::Lines, Self::Declarations, Self::Rules, Self::Roles];
        kinds.into_iter().max_by_key(|&table| own(table)).unwrap_or(Self::Roles)
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Rules => "rules",
            Self::Roles => "roles",
            Self::Declarations => "declarations",
            Self::Lines => "lines",
        }
    }
}

impl Heading {
    pub fn column(self) -> Option<Column> {
        if let Self::Known(column) = self { Some(column) } else { None }
    }

    /// For a text that may not be a heading at all.
    pub fn reserved(text: &str) -> Self {
        match Self::of(text) {
            Self::Known(column) if !column.is_reserved() => Self::Unknown,
            heading => heading,
        }
    }

    pub fn of(text: &str) -> Self {
        let counts =
            |letter: &char| !crate::cell::is_space(*letter) && !"[](){}-_–".contains(*letter);
        let letters = || text.chars().filter(counts).map(|letter| letter.to_ascii_uppercase());
        let is = |name: &&str| letters().eq(name.chars().filter(|&letter| letter != '_'));
        if letters().next() == Some('#') || is(&"COMMENT") {
            return Self::Notes;
        }
        let known = Column::ALL.iter().find(|column| column.names().iter().any(is));
        known.map_or(Self::Unknown, |&column| Self::Known(column))
    }
}

macro_rules! declarations {
    ($($variant:ident $word:literal $help:literal)*) => {
        /// A word under `DECLARE`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Declaration {
            $($variant,)*
        }

        impl Declaration {
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            pub const WORDS: &[&str] = &[$($word),*];

            /// What it declares.
            pub fn help(self) -> &'static str {
                match self { $(Self::$variant => $help,)* }
            }
        }
    };
}

declarations! {
    Prop "prop" "A kind of prop, such as chair. The script starts only where there is one."
    Scene "scene" "A fact or counter that ends with the scene, such as cups = 3."
    Location "location" "A fact or counter that stays at the location, such as stock(item) = 5."
    Actor "actor" "A fact or counter that travels with the actor named first, such as knows(who, topic)."
    World "world" "A fact or counter that every scene reads and only the game or a director changes, such as weather(kind)."
    Event "event" "A scene fact that the game raises, and that may repeat, such as bought(item)."
    Action "action" "An action that the game can play, such as sit(chair). Once one is declared, all must be."
    Start "start" "Facts with which the scene begins, such as menu(soup)."
    When "when" "A condition on world and location facts that must hold for the scene to start."
    Cooldown "cooldown" "Seconds from the end of a scene until the script may start there again."
    Closing "closing" "Seconds that actors have to finish up once the scene is closing. Without this, 30."
    Param "param" "A constant, such as price = 3, used as $price. Without a value it makes the script a template."
    Include "include" "Another script, whose rules go where this stands."
    Never "never" "A condition that must be false whenever the scene is at rest."
    Possible "possible" "A condition that some run must make true."
    Allow "allow" "A warning to keep quiet about, and after a colon perhaps the one rule that is meant."
    Goal "goal" "Something that actors want, or below 0 dread, such as win(who) = 0.8. Once won or lost it stays so."
    Maintain "maintain" "A goal that is never settled for good, such as dignity(who) = 0.6."
    Liking "liking" "The counter that says how much one actor likes another, from -1 to 1, such as likes(who, whom) = 0."
    Fading "fading" "How much of a feeling is left after a second. Without this, 0.8."
    Routine "routine" "Makes this the script of one actor's whole day, which it plays wherever it is. It takes no value."
    Director "director" "Makes this a routine with no body, which sees everyone and may change world facts. It takes no value."
    Offers "offers" "What a location with this script offers to routines, such as meal, shelter."
    Need "need" "An actor's counter from 0 to 1 that moves with each hour of the day, such as hunger(who) = 0.2 rising 0.08."
    Lasts "lasts" "The seconds that an action takes when nobody sees it, such as eat = 15..30, or carry = walk."
    Measured "measured" "A time as under lasts, which counts for more than any lasts. `loiter measure` writes these."
    Fails "fails" "The chance that an action fails when nobody sees it, such as fish = 0.2."
    Pace "pace" "For a walk that nobody sees, the share of its speed at which an actor gets nearer, such as go_to = 0.8."
    Stagger "stagger" "The most seconds that each actor waits before its first rule, so that like scenes do not keep step."
    Renamed "renamed" "What something was called in a released game, such as till to takings, so that old saves keep it."
    Language "language" "The language in which the lines are written, such as cs or pt-BR, for its plurals. Without this, en."
}

impl Declaration {
    pub fn of(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| word.eq_ignore_ascii_case(kind.word()))
    }

    pub fn word(self) -> &'static str {
        Self::WORDS[self as usize]
    }
}
