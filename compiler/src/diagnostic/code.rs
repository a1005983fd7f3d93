//! The one table of diagnostic codes.

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The script compiles, but is unlikely to do what its writer means.
    Warning,
    /// The script does not compile.
    Error,
}

impl Severity {
    /// `warning` or `error`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident $summary:literal)*) => {
        /// The kind of a diagnostic. Its name never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $summary] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name, such as `unbound-variable`.
            pub const fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// How much it matters.
            pub const fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity,)* }
            }

            /// What it means, in a sentence.
            pub const fn summary(self) -> &'static str {
                match self { $(Self::$variant => $summary,)* }
            }
        }
    };
}

codes! {
    UnreadableFile "unreadable-file" Error "A file is missing, damaged, too large or of an unknown type."
    BadEncoding "bad-encoding" Error "A cell has characters that were lost or garbled when the file was saved."
    NoTable "no-table" Error "A file has no header row, and so no script."
    UnknownColumn "unknown-column" Error "Something stands in a column that its table does not have."
    SpreadsheetError "spreadsheet-error" Error "A cell holds one of the spreadsheet's own error values."
    DateCell "date-cell" Error "The spreadsheet turned a cell into a date or a time."
    UnsavedFormula "unsaved-formula" Error "A cell holds a formula whose result was not worked out and saved."
    Autocorrect "autocorrect" Error "AutoCorrect replaced what was typed with a sign."
    Syntax "syntax" Error "A cell or line cannot be understood."
    BadValue "bad-value" Error "A cell holds something that its column does not take."
    Duplicate "duplicate" Error "A column, role, param, counter, line or script is given twice."
    UnknownDeclaration "unknown-declaration" Error "The word under DECLARE is not a kind of declaration."
    UnknownRole "unknown-role" Error "A role is used that the script does not have."
    UnknownAction "unknown-action" Error "An action is used that is not among the declared ones."
    UnknownParam "unknown-param" Error "A param is used that is not declared."
    UnknownGroup "unknown-group" Error "A rule asks for a line from a group that has none."
    UnknownBuiltIn "unknown-built-in" Error "A name with a dot in front is not a built-in."
    UnknownScript "unknown-script" Error "An included script cannot be found."
    IncludeCycle "include-cycle" Error "Scripts include each other in a circle."
    ParamCycle "param-cycle" Error "Params are worked out from each other in a circle."
    ArgumentCount "argument-count" Error "A name is given differing numbers of arguments."
    ScopeConflict "scope-conflict" Error "A name belongs to different things in different places."
    ReadOnlyFact "read-only-fact" Error "A rule changes a world fact or a prop, which only the game may do."
    NotANumber "not-a-number" Error "A sum or comparison uses something that can never be a number."
    UnboundVariable "unbound-variable" Error "A variable is used that nothing gives a value."
    Misplaced "misplaced" Error "A fact, counter or built-in stands where it cannot be used."
    NameCollision "name-collision" Error "Two different names get the same id."
    BadStage "bad-stage" Error "A stage file names something that it or its scripts do not have."
    NeverPlays "never-plays" Warning "No scene of a script can start on a stage that offers it."
    StageMismatch "stage-mismatch" Warning "A stage and its scripts use a name that the other does not know."
    OverLimit "over-limit" Error "A script is larger or more complicated than the limits allow."
    UnreachableState "unreachable-state" Warning "A state has rules, but no actor of their role ever gets there."
    DeadEndState "dead-end-state" Warning "An actor is led to a state in which it has no rules."
    ShadowedRule "shadowed-rule" Warning "A rule never gets a turn, because one above it matches whenever it does."
    NeverRaised "never-raised" Warning "A fact is looked for or removed, but nothing raises it."
    Contradiction "contradiction" Warning "A condition can never be true, whatever the facts."
    LeakedLock "leaked-lock" Warning "A fact that keeps others out stays for good if its action fails."
    LostToken "lost-token" Warning "A fact that an actor takes away is never put back if that actor leaves."
    ActionlessLoop "actionless-loop" Warning "Rules fire over and over while no time passes."
    EndlessWait "endless-wait" Warning "Nothing ends a `.wait` that has no time."
    BlankAfterComment "blank-after-comment" Warning "A blank ROLE, STATE or GROUP stands under a row that is commented out."
    UnfilledParam "unfilled-param" Warning "A script misspells a param of what it includes, or gives it no value."
    UnusedGroup "unused-group" Warning "No rule asks for a line from a group."
    CostlyMatch "costly-match" Warning "A condition tries every combination of too many things."
    MissingMarker "missing-marker" Warning "A variable lacks its capital or a param its `$`, and so is only a word."
    MisspeltVariable "misspelt-variable" Warning "A variable that is used only once, and so stands for anything, seems to be a typo."
    HiddenSheet "hidden-sheet" Warning "A hidden sheet is built as a script of its own."
    DeadLine "dead-line" Warning "A line is never said, because lines with longer conditions always win."
    StruckThrough "struck-through" Error "A cell has text that is struck through, and would count all the same."
    NeverOffered "never-offered" Warning "An offer is looked for, but no script makes it."
    ShadowedHours "shadowed-hours" Warning "A rule never gets a turn, because rules above it take all of its hours."
    UnmetNeed "unmet-need" Warning "A need rises or falls, but no rule ever takes it back."
    UnfillableRole "unfillable-role" Warning "A visit asks for a role that the actor can never take."
    NotAPlace "not-a-place" Warning "A rule visits something that is not a place, or is not declared as one."
    RealTime "real-time" Warning "`.hour` stands where an hour of the world's day seems to be meant."
    OutOfRange "out-of-range" Warning "A need or the time of day is compared with, or set to, what it can never be."
    UnplayedAction "unplayed-action" Warning "`lasts` gives the time of an action that no rule plays."
    UnknownTask "unknown-task" Error "A rule does a task that has no ways."
    NoWay "no-way" Warning "A task has ways, but none for the role or the arguments of a `.do`."
    UnusedTask "unused-task" Warning "No rule does a task, or makes a plan that could use a means."
    EndlessTask "endless-task" Warning "A task must call itself for ever, or can never be done."
    UnreachableGoal "unreachable-goal" Warning "No means can bring about a goal, or a part of it."
    EndlessExchange "endless-exchange" Warning "Every line of a conversation leads to another."
    BadPlaceholder "bad-placeholder" Warning "A placeholder in a line is misspelt or broken, and so is not filled in."
    NeverHeard "never-heard" Warning "A signal or an order is sent, but no script reads its event."
    LostInSaves "lost-in-saves" Error "A save from the build that `--against` names would lose something."
}

impl Code {
    /// The code with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.as_str().eq_ignore_ascii_case(name))
    }
}
