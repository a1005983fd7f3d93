//! Makes Godot's values of the runtime's.

use godot::prelude::*;
use loiter_dynamic::{Data, Formatter};
use loiter_runtime::{Line, Name, Value};

use crate::town::Town;

impl Town {
    pub fn spelling(&self, name: Name) -> StringName {
        StringName::from(&self.words.spelling(name))
    }

    /// A thing whose node is gone becomes `null`.
    pub fn variant(&self, data: impl Into<Data>) -> Variant {
        match data.into() {
            Data::Nothing => Variant::nil(),
            Data::Flag(flag) => flag.to_variant(),
            Data::Count(count) => (count as i64).to_variant(),
            Data::Words(words) => words.to_variant(),
            Data::Label(label) => label.to_variant(),
            Data::Ticket(ticket) => self.actions.get(&ticket).cloned().to_variant(),
            Data::Site(site) => self.words.place(site).to_variant(),
            Data::List(items) => {
                items.into_iter().map(|it| self.variant(it)).collect::<VarArray>().to_variant()
            }
            Data::Record(fields) => {
                let mut record = VarDictionary::new();
                fields.into_iter().for_each(|(key, value)| record.set(key, &self.variant(value)));
                record.to_variant()
            }
            Data::Value(Value::Number(number)) => number.to_variant(),
            Data::Value(Value::Symbol(name)) => self.spelling(name).to_variant(),
            Data::Value(Value::Text(id)) => {
                let text = self.formatter().fill(id, [], |_| None).unwrap_or_default();
                let id = Data::Count(id.to_bits() as usize);
                self.variant(Data::Record(vec![("text", text.into()), ("id", id)]))
            }
            Data::Value(thing) => self.node_of(thing).to_variant(),
        }
    }

    /// A thing goes by its `display_name`, or else by its body's name.
    pub fn filled(&self, line: Line) -> String {
        let name_of = |value| match value {
            Value::Symbol(name) => Some(self.words.spelling(name)),
            _ => {
                let node = self.node_of(value)?;
                let own = Some(node.get("display_name").to_string()).filter(|it| !it.is_empty());
                own.or_else(|| Some(node.get_parent()?.get_name().to_string()))
            }
        };
        self.formatter().fill(line.text, line.values(), name_of).unwrap_or_default()
    }

    fn formatter(&self) -> Formatter<'_> {
        Formatter::new(&self.world, self.language.as_ref())
    }
}
