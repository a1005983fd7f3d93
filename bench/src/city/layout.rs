//! Where everything stands and who lives there. Every contender is given the same.

use crate::host::Dice;

const DISTRICT_METRES: f64 = 60.0;
const HOUSES: usize = 10;
const WORKSHOPS: usize = 4;
const HOUSEHOLD: usize = 4;
/// With an inn and a porch.
pub const PLACES: usize = HOUSES + WORKSHOPS + 2;

/// Districts of 40 citizens, in rows that fill a square.
pub struct Layout {
    pub width: f64,
    /// Each with its script.
    pub places: Vec<(&'static str, [f64; 2])>,
    pub citizens: Vec<Citizen>,
}

pub struct Citizen {
    pub home: usize,
    pub job: usize,
    /// Where it stands at any place, from the centre.
    pub spot: [f64; 2],
    /// The hunger at which it looks for an inn.
    pub endurance: f64,
    pub is_outdoor: bool,
}

impl Layout {
    pub fn new(lives: usize) -> Self {
        let (mut dice, districts) = (Dice::new(), lives.div_ceil(HOUSES * HOUSEHOLD));
        let side = (districts as f64).sqrt().ceil() as usize;
        let place = |index: usize| {
            let script = match index % PLACES {
                at if at < HOUSES => "house",
                at if at < HOUSES + WORKSHOPS => "workshop",
                at if at == PLACES - 1 => "inn",
                _ => "porch",
            };
            let corner = [index / PLACES % side, index / PLACES / side];
            (script, corner.map(|steps| (steps as f64 + dice.up_to(1.0)) * DISTRICT_METRES))
        };
        let places = (0..districts * PLACES).map(place).collect();
        let citizen = |index: usize| {
            let (district, house) = (index / HOUSEHOLD / HOUSES, index / HOUSEHOLD % HOUSES);
            // Its work is in its own district, or in one of the eight around it.
            let [x, y] = [district % side, district / side]
                .map(|steps| (steps + dice.below(3)).saturating_sub(1).min(side - 1));
            let works_in = Some(y * side + x).filter(|&it| it < districts).unwrap_or(district);
            let workshop = dice.below(WORKSHOPS);
            Citizen {
                home: district * PLACES + house,
                job: works_in * PLACES + HOUSES + workshop,
                spot: [(); 2].map(|()| dice.up_to(4.0) - 2.0),
                endurance: 0.55 + dice.up_to(0.35),
                is_outdoor: workshop == 0,
            }
        };
        let citizens = (0..lives).map(citizen).collect();
        Self { width: side as f64 * DISTRICT_METRES, places, citizens }
    }
}
