//! The content of a language file.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LanguageImage {
    /// Each line's id, and its translation.
    pub lines: Vec<(String, String)>,
    /// The words of each text that is no line, and its translation.
    pub texts: Vec<(String, String)>,
    /// Which language it is, such as `cs` or `pt-BR`, if that is known.
    pub code: Option<String>,
}
