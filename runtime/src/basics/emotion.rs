//! The emotions, and what each does to the mood.

macro_rules! emotions {
    ($($variant:ident $word:literal $mood:tt $doc:literal)*) => {
        /// Something that an actor can feel.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Emotion {
            $(#[doc = $doc] $variant,)*
        }

        impl Emotion {
            /// Every one. A new one would go last.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in scripts.
            pub const fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }

            /// In the order of [`MOODS`].
            pub(crate) const fn mood(self) -> [f64; 3] {
                match self { $(Self::$variant => $mood,)* }
            }
        }
    };
}

emotions! {
    Joy "joy" [0.76, 0.48, 0.35] "A goal has turned out well."
    Distress "distress" [-0.61, 0.28, -0.36] "A goal has turned out badly."
    Hope "hope" [0.51, 0.23, 0.14] "Its prospects have improved."
    Fear "fear" [-0.64, 0.60, -0.43] "Its prospects have worsened."
    Satisfaction "satisfaction" [0.87, 0.20, 0.62] "What it hoped for has come."
    FearConfirmed "fear_confirmed" [-0.61, 0.06, -0.32] "What it feared has come."
    Relief "relief" [0.29, -0.19, -0.28] "What it feared will not come."
    Disappointment "disappointment" [-0.61, -0.15, -0.29] "What it hoped for will not come."
    HappyFor "happy_for" [0.64, 0.35, 0.25] "Someone it likes has fared well."
    Resentment "resentment" [-0.35, 0.35, 0.29] "Someone it dislikes has fared well."
    Pity "pity" [-0.52, 0.02, -0.21] "Someone it likes has fared badly."
    Gloating "gloating" [-0.45, 0.48, 0.42] "Someone it dislikes has fared badly."
    Gratitude "gratitude" [0.64, 0.16, -0.21] "Someone has helped it."
    Anger "anger" [-0.51, 0.59, 0.25] "Someone has harmed it."
    Gratification "gratification" [0.69, 0.57, 0.63] "It has helped someone it likes."
    Remorse "remorse" [-0.57, 0.28, -0.34] "It has harmed someone it likes."
}

/// The three measures of a mood, by their names in scripts.
pub const MOODS: [&str; 3] = ["pleasure", "arousal", "dominance"];

/// The sum of an actor's emotions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mood {
    /// Below 0 it is miserable.
    pub pleasure: f64,
    /// Below 0 it is listless.
    pub arousal: f64,
    /// Below 0 it is cowed.
    pub dominance: f64,
}
