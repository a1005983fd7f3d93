//! The one table of columns, and the one of declarations.

/// The kinds of table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Table {
    Rules,
    Roles,
    Declarations,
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
    Precondition Rules ["PRECONDITION", "PRE"] "What must be true for the rule to fire, such as seat(Seat) & !taken(Seat, _). Blank is always true."
    Action Rules ["ACTION"] "What the game plays, such as sit(Seat), or .wait(3). With none, the rule finishes at once."
    Target Rules ["TARGET"] "The first arguments of the action, if you like them in a column of their own."
    Modifier Rules ["ACTION_MODIFIER"] "Terms handed to the game with the action, such as slowly, volume(2)."
    Del Rules ["DEL", "CONSUME_FLAG"] "Facts removed when the rule fires. _ matches anything."
    Add Rules ["ADD", "RAISE_FLAG"] "Facts added and counters changed when the rule fires. Facts that name .me are given back if the action fails."
    DelDeferred Rules ["DEL_DEFERRED", "ON_FINISH_CONSUME_FLAG"] "Facts removed when the action finishes."
    AddDeferred Rules ["ADD_DEFERRED", "ON_FINISH_RAISE_FLAG"] "Facts added and counters changed when the action finishes."
    NextState Rules ["NEXT_STATE"] "The actor's state once the action finishes."
    Terminate Rules ["TERMINATE"] "Once the action finishes: yes makes the actor leave, and scene closes the scene."
    FailState Rules ["FAIL_STATE"] "The actor's state if the action fails."
    Retry Rules ["RETRY"] "Seconds that the rule pauses after its action fails. Blank is 5."
    Until Rules ["UNTIL"] "A condition that finishes the action early, as a success."
    While Rules ["WHILE"] "A condition without which the action fails."
    Interrupt Rules ["INTERRUPT"] "yes lets this rule cancel a running action that was started by a rule below it."
    Cooldown Rules ["COOLDOWN"] "Seconds from firing until this actor may fire the rule again."
    Weight Rules ["WEIGHT"] "A number. Of neighbouring rules that all have one, one that matches is drawn in proportion to it."
    Min Roles ["MIN"] "How many actors the role needs to start, and to go on. Blank is 1."
    Max Roles ["MAX"] "How many actors the role takes: a number, or any. Blank is MIN, and at least 1."
    Tags Roles ["TAGS"] "Tags that an actor must have. Write !child for one that it must lack."
    Start Roles ["START"] "The role's first state. Blank is default."
    Join Roles ["JOIN"] "Whether actors may join a running scene in this role: yes or no. Blank is yes."
    Rejoin Roles ["REJOIN"] "Seconds after leaving until the actor may enter this location again. Blank is 60."
    Declare Declarations ["DECLARE"] "The kind of declaration, such as prop, location, world, event, start, param or include."
    Value Declarations ["VALUE"] "What is declared, such as chair, or stock(item) = 5."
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

    pub fn is_in(self, table: Table) -> bool {
        self.table() == table || (self == Self::Role && table == Table::Roles)
    }
}

impl Table {
    /// The kind of table that most of these columns belong to.
    pub fn with(columns: impl Iterator<Item = Column> + Clone) -> Self {
        let own =
            |table| columns.clone().filter(|&c| c != Column::Role && c.table() == table).count();
        let kinds = [Self::Declarations, Self::Rules, Self::Roles];
        kinds.into_iter().max_by_key(|&table| own(table)).unwrap_or(Self::Roles)
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Rules => "rules",
            Self::Roles => "roles",
            Self::Declarations => "declarations",
        }
    }
}

impl Heading {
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
    ($($variant:ident $word:literal)*) => {
        /// A word under `DECLARE`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Declaration {
            $($variant,)*
        }

        impl Declaration {
            pub const WORDS: &[&str] = &[$($word),*];

            pub fn of(word: &str) -> Option<Self> {
                $(if word.eq_ignore_ascii_case($word) { return Some(Self::$variant); })*
                None
            }
        }
    };
}

declarations! {
    Prop "prop"
    Scene "scene"
    Location "location"
    Actor "actor"
    World "world"
    Event "event"
    Action "action"
    Start "start"
    When "when"
    Cooldown "cooldown"
    Param "param"
    Include "include"
    Never "never"
    Possible "possible"
    Allow "allow"
}
