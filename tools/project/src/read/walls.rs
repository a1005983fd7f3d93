//! Checks a stage's `[[wall]]` entries.

use loiter_runtime::limits;

use super::Reader;
use crate::file::{self, StageFile};
use crate::geometry::distance;
use crate::stage::{MOST_WALLS, Point};

/// In metres. Paths are found to about a millimetre.
const SHORTEST: f64 = 0.01;

impl Reader<'_> {
    pub fn walls(&mut self, file: &StageFile) {
        if let Some(excess) = file.wall.get(MOST_WALLS) {
            let message = format!("a stage has at most {MOST_WALLS} walls");
            return self.complain(excess.span.clone(), message, |error| error);
        }
        self.stage.walls = file.wall.iter().filter_map(|wall| self.wall(wall)).collect();
    }

    fn wall(&mut self, wall: &file::Wall) -> Option<[Point; 2]> {
        let [from, to] = wall.ends.each_ref().map(|end| self.point(end));
        let ends = [from?, to?];
        let [one, other] = ends.map(|[x, y, _]| [x, y, 0.0]);
        let (message, hint) = if distance(one, other) < SHORTEST {
            let hint = "Seen from above, `from` and `to` must be two different points.";
            ("this wall has no length".to_owned(), hint)
        } else if [one, other].as_flattened().iter().any(|it| it.abs() > limits::SPOT_METRES) {
            let message = format!("a wall is within {} metres of 0", limits::SPOT_METRES);
            (message, "Move the whole stage nearer to 0.")
        } else {
            return Some(ends);
        };
        self.complain(wall.span.clone(), message, |error| error.hint(hint));
        None
    }
}
