//! Puts real times to an abstract run. Every demand on them says that one time is at most so much
//! later than another, so shortest paths decide whether all can be met.

/// A time whose value is still to be found. The world starts at the first.
pub(crate) type Variable = usize;
pub(crate) const WORLD_START: Variable = 0;

const UNBOUNDED: i64 = i64::MAX / 4;

/// `later` is at most `micros` after `earlier`.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    pub later: Variable,
    pub earlier: Variable,
    pub micros: i64,
}

/// All that the demands so far say about the times that still matter.
#[derive(Clone)]
pub(crate) struct Zone {
    variables: Vec<Variable>,
    /// For each pair, how much later the first can be than the second.
    bounds: Vec<Vec<i64>>,
}

impl Demand {
    pub fn at_most(later: Variable, earlier: Variable, micros: i64) -> Self {
        Self { later, earlier, micros }
    }

    pub fn at_least(later: Variable, earlier: Variable, micros: i64) -> Self {
        Self::at_most(earlier, later, -micros)
    }
}

impl Zone {
    pub fn at_the_start() -> Self {
        Self { variables: vec![WORLD_START], bounds: vec![vec![0]] }
    }

    /// With more demands, and of the variables only those `kept`. `None` if they cannot all be met.
    pub fn with(&self, demands: &[Demand], kept: &[Variable]) -> Option<Self> {
        let mut variables = self.variables.clone();
        for variable in demands
            .iter()
            .flat_map(|demand| [demand.later, demand.earlier])
            .chain(kept.iter().copied())
        {
            variables.extend((!variables.contains(&variable)).then_some(variable));
        }
        let (count, place) = (variables.len(), |variable| {
            variables.iter().position(|&other| other == variable).unwrap_or(0)
        });
        let known = |a: usize, b: usize| {
            self.bounds.get(a).and_then(|row| row.get(b)).copied().unwrap_or(if a == b {
                0
            } else {
                UNBOUNDED
            })
        };
        let mut bounds: Vec<Vec<i64>> =
            (0..count).map(|a| (0..count).map(|b| known(a, b)).collect()).collect();
        for demand in demands {
            let bound = &mut bounds[place(demand.later)][place(demand.earlier)];
            *bound = demand.micros.min(*bound);
        }
        for via in 0..count {
            for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
                if bounds[a][via].max(bounds[via][b]) < UNBOUNDED {
                    bounds[a][b] = bounds[a][b].min(bounds[a][via] + bounds[via][b]);
                }
            }
            (0..count).all(|a| bounds[a][a] >= 0).then_some(())?;
        }
        let row = |&a: &Variable| kept.iter().map(|&b| bounds[place(a)][place(b)]).collect();
        Some(Self { variables: kept.to_vec(), bounds: kept.iter().map(row).collect() })
    }

    /// Whether it allows all that another does, whose variables stand for the same things.
    pub fn covers(&self, other: &Self) -> bool {
        self.bounds
            .iter()
            .flatten()
            .zip(other.bounds.iter().flatten())
            .all(|(own, other)| own >= other)
    }
}

/// The earliest times that meet the demands, for so many variables.
pub(crate) fn earliest(demands: &[Demand], variables: usize) -> Option<Vec<i64>> {
    let mut times = vec![-UNBOUNDED; variables];
    times[WORLD_START] = 0;
    for _ in 0..=variables {
        let mut has_changed = false;
        for &Demand { later, earlier, micros } in demands {
            if times[later] > -UNBOUNDED && times[later] - micros > times[earlier] {
                (times[earlier], has_changed) = (times[later] - micros, true);
            }
        }
        if !has_changed {
            return (times[WORLD_START] == 0).then_some(times);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_deadline_pushes_back_the_step_that_set_it() {
        let demands =
            [Demand::at_least(1, 0, 0), Demand::at_most(2, 1, 5), Demand::at_least(2, 0, 8)];
        assert_eq!(earliest(&demands, 3), Some(vec![0, 3, 8]));
        let too_soon = [Demand::at_most(1, 0, 2)];
        assert_eq!(earliest(&[&demands[..], &too_soon].concat(), 3), None);
        let zone = Zone::at_the_start().with(&demands, &[0, 1]).unwrap();
        assert!(
            zone.with(&too_soon, &[1]).is_none()
                && zone.with(&[Demand::at_most(1, 0, 3)], &[1]).is_some()
        );
    }
}
