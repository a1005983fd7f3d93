//! The protocol's nearest `CompletionItemKind` and `SymbolKind` for each kind of name.

use loiter_compiler::editing::Kind;

/// Each is the best kind, and then one that every editor has.
pub(crate) struct Icon {
    pub completion: [u64; 2],
    pub symbol: [u64; 2],
}

const CLASS: Icon = Icon { completion: [7, 7], symbol: [5, 5] };
const CONSTANT: Icon = Icon { completion: [21, 12], symbol: [14, 14] };
const ENUM_MEMBER: Icon = Icon { completion: [20, 13], symbol: [22, 10] };
const FIELD: Icon = Icon { completion: [5, 5], symbol: [8, 8] };
const FILE: Icon = Icon { completion: [17, 17], symbol: [1, 1] };
const FUNCTION: Icon = Icon { completion: [3, 3], symbol: [12, 12] };
const KEYWORD: Icon = Icon { completion: [14, 14], symbol: [20, 7] };
const METHOD: Icon = Icon { completion: [2, 2], symbol: [6, 6] };
const VARIABLE: Icon = Icon { completion: [6, 6], symbol: [13, 13] };

impl Icon {
    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Role | Kind::Group => CLASS,
            Kind::Param => CONSTANT,
            Kind::State | Kind::Symbol | Kind::Tag | Kind::Warning => ENUM_MEMBER,
            Kind::Emotion | Kind::Mood | Kind::Offer => ENUM_MEMBER,
            Kind::Fact | Kind::Counter => FIELD,
            Kind::Script => FILE,
            Kind::BuiltIn | Kind::Rule | Kind::Task => FUNCTION,
            Kind::Key | Kind::Declaration => KEYWORD,
            Kind::Action | Kind::Modifier => METHOD,
            Kind::Variable => VARIABLE,
        }
    }
}
