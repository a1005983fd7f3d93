//! Divides the ground of a stage into squares, in which actions are counted.

use loiter_project::Production;

/// About how many squares lie along the longer side of a stage, at most.
const MOST_ACROSS: f64 = 512.0;
const SMALLEST_METRES: f64 = 0.125;

/// How many squares from the origin, along x and y.
pub(crate) type Square = [i64; 2];

#[derive(Clone, Copy)]
pub(crate) struct Grid {
    /// The side of a square.
    pub metres: f64,
}

/// A rectangle on the ground.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub low: [f64; 2],
    pub high: [f64; 2],
}

impl Grid {
    pub fn over(production: &Production) -> Self {
        let corners = production
            .haunts()
            .flat_map(|([x, y, _], radius)| [[x - radius, y - radius], [x + radius, y + radius]]);
        Self { metres: SMALLEST_METRES }.coarsened(Bounds::around(corners), MOST_ACROSS)
    }

    /// With its squares doubled until no more than `across` span the bounds.
    pub fn coarsened(mut self, bounds: Bounds, across: f64) -> Self {
        while self.metres * across < bounds.size(0).max(bounds.size(1)) {
            self.metres *= 2.0;
        }
        self
    }

    /// Squares are centred on round numbers, where props tend to stand.
    pub fn square_at(self, at: [f64; 2]) -> Square {
        at.map(|part| (part / self.metres + 0.5).floor() as i64)
    }

    pub fn centre(self, square: Square) -> [f64; 2] {
        square.map(|part| part as f64 * self.metres)
    }
}

impl Bounds {
    /// Without points, just the origin.
    pub fn around(mut points: impl Iterator<Item = [f64; 2]>) -> Self {
        let first = points.next().unwrap_or_default();
        points.fold(Self { low: first, high: first }, |Self { low, high }, [x, y]| Self {
            low: [low[0].min(x), low[1].min(y)],
            high: [high[0].max(x), high[1].max(y)],
        })
    }

    pub fn size(self, axis: usize) -> f64 {
        self.high[axis] - self.low[axis]
    }
}
