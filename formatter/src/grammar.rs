//! What CLDR knows of a language: its plural forms, and how it writes numbers.

use icu_decimal::DecimalFormatter;
use icu_decimal::input::Decimal;
use icu_locale_core::Locale;
use icu_plurals::{PluralCategory, PluralRules};
use icu_provider::{DataIdentifierBorrowed, DataLocale, DataProvider, DataRequest};

/// The languages to which CLDR gives just one form, and so no rules of their own.
const WITHOUT_PLURALS: &str = "bm bo dz hnj id ig ii ja jbo jv kde kea km ko lkt lo ms my nqo osa sah ses sg su th to tpi vi wo yo yue zh";

/// By this number, every language has shown the forms that it has for everyday amounts.
const EVERYDAY: u32 = 120;

/// The rules of one language.
pub struct Grammar {
    cardinal: PluralRules,
    ordinal: PluralRules,
    numbers: DecimalFormatter,
}

impl Grammar {
    /// For a code such as `cs`, `pt-BR` or `pt_BR`. `None` unless it begins with a language that CLDR has.
    pub fn of(code: &str) -> Option<Self> {
        let locale: Locale = code.replace('_', "-").parse().ok()?;
        (!locale.id.language.is_unknown() && is_known(&locale)).then_some(())?;
        Some(Self {
            cardinal: PluralRules::try_new_cardinal((&locale).into()).ok()?,
            ordinal: PluralRules::try_new_ordinal((&locale).into()).ok()?,
            numbers: DecimalFormatter::try_new((&locale).into(), Default::default()).ok()?,
        })
    }

    /// If a plural with these labels gives one branch to whole numbers that take different forms: a form that it
    /// lacks, and a number that takes it. One that has only `other` is meant to be the same for all.
    pub fn lacking_form(
        &self,
        labels: &[&str],
        offset: f64,
        is_ordinal: bool,
    ) -> Option<(&'static str, u32)> {
        let exact: Vec<f64> =
            labels.iter().filter_map(|label| label.strip_prefix('=')?.parse().ok()).collect();
        let numbers = (1..=EVERYDAY)
            .filter(|&number| labels.len() > 1 && !exact.contains(&(f64::from(number) + offset)));
        let forms = numbers.map(|number| (self.form(number.into(), is_ordinal), number));
        let left: Vec<_> =
            forms.filter(|(form, _)| *form == "other" || !labels.contains(form)).collect();
        let differ = left.iter().any(|it| it.0 != left[0].0);
        left.into_iter().find(|it| differ && it.0 != "other")
    }

    pub(crate) fn form(&self, number: f64, is_ordinal: bool) -> &'static str {
        let rules = if is_ordinal { &self.ordinal } else { &self.cardinal };
        match rules.category_for(&decimal(number)) {
            PluralCategory::Zero => "zero",
            PluralCategory::One => "one",
            PluralCategory::Two => "two",
            PluralCategory::Few => "few",
            PluralCategory::Many => "many",
            PluralCategory::Other => "other",
        }
    }

    pub(crate) fn write(&self, number: f64) -> String {
        self.numbers.format(&decimal(number)).to_string()
    }
}

/// CLDR answers for any code, with rules that have one form. So a slip shows only in which rules were used.
fn is_known(locale: &Locale) -> bool {
    let language = DataLocale::from(Locale::from(locale.id.language));
    let request =
        DataRequest { id: DataIdentifierBorrowed::for_locale(&language), ..Default::default() };
    let found = DataProvider::<icu_plurals::provider::PluralsCardinalV1>::load(
        &icu_plurals::provider::Baked,
        request,
    );
    WITHOUT_PLURALS.split(' ').any(|code| code == locale.id.language.as_str())
        || found.is_ok_and(|found| found.metadata.locale.is_none_or(|used| !used.is_unknown()))
}

/// ICU shows at most three decimal places.
fn decimal(number: f64) -> Decimal {
    let rounded = format!("{number:.3}");
    match rounded.trim_end_matches('0').trim_end_matches('.') {
        "-0" => Decimal::default(),
        digits => digits.parse().unwrap_or_default(),
    }
}
