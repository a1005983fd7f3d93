//! Makes Godot's values of the runtime's, and positions of Godot's vectors.

use godot::prelude::*;
use loiter_dynamic::{Data, Formatter};
use loiter_runtime::{Line, Name, Up, Value};

use crate::town::{Outcome, Town};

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
            Data::Value(Value::Point(spot)) => {
                let [x, y, z] = spot.position().map(|metres| metres as f32);
                match self.world.up() {
                    Up::Y => Vector3::new(x, y, z).to_variant(),
                    Up::X | Up::Z => (Vector2::new(x, y) * self.pixels_per_metre).to_variant(),
                }
            }
            Data::Value(thing) => self.node_of(thing).to_variant(),
        }
    }

    /// A Vector3 shows that the game is in 3D.
    pub fn metres(&mut self, position: &Variant) -> Outcome<[f64; 3]> {
        if let Ok(solid) = position.try_to::<Vector3>() {
            self.stand_up();
            return Ok(solid.to_array().map(f64::from));
        }
        let flat = position.try_to::<Vector2>().map_err(|_| "expected a Vector2 or a Vector3")?;
        Ok([flat.x, flat.y, 0.0].map(|pixels| f64::from(pixels / self.pixels_per_metre)))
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
