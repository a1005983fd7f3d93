//! Replaces a space's content many times over, as going back to a snapshot does.

use super::{Header, INDEXED_FROM, Shape, Space};
use crate::bytecode::Relation;
use crate::value::Word;

impl Space {
    /// Gives it these relations, each with its rows.
    pub fn fill(&mut self, relations: &[Relation], tables: &[Vec<Word>]) {
        self.reset(relations);
        for (at, (relation, table)) in relations.iter().zip(tables).enumerate() {
            let rows = if relation.is_counter() { &[][..] } else { table };
            let header =
                Header { len: rows.len(), ..Header::empty(self.words.len(), Shape::of(relation)) };
            self.words[at] = header.pack();
            self.words.extend_from_slice(rows);
            self.words.resize(self.words.len() + header.width, Word::ZERO);
            self.rows += (rows.len() as u32).checked_div(header.width as u32).unwrap_or(0);
        }
        for (at, (relation, table)) in
            relations.iter().zip(tables).enumerate().filter(|(_, pair)| pair.0.is_counter())
        {
            table.chunks(relation.width()).for_each(|row| self.put(at, relation, row));
        }
        if self.rows >= INDEXED_FROM {
            self.build_index();
        }
    }

    /// Removes the rows of every relation from `first` on, which must be all that count.
    pub fn empty_from(&mut self, first: usize) {
        for relation in first..self.relations as usize {
            self.words[relation] = Header { len: 0, ..self.header(relation) }.pack();
        }
        (self.rows, self.index) = (0, None);
    }
}
