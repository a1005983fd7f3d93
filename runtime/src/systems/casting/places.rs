//! Fills a script's `MIN` places: a bipartite matching of candidates to roles.

use crate::format::Role;
use crate::limits;
use crate::program::roles::RoleSet;

/// Working memory for the matching.
#[derive(Clone)]
pub(super) struct Places {
    kept: Vec<Kept>,
    /// The places of each role that nobody holds.
    vacant: [u16; limits::ROLES],
}

#[derive(Clone, Copy)]
pub(super) struct Kept {
    pub candidate: usize,
    fits: RoleSet,
    pub role: u8,
}

impl Default for Places {
    fn default() -> Self {
        Self { kept: Vec::new(), vacant: [0; _] }
    }
}

impl Places {
    /// Finds the candidates to keep, from the roles that the `nth` fits. If no cast fills every place,
    /// gives the roles in which one more candidate would help.
    pub fn fill(
        &mut self,
        roles: &[Role],
        mut fits_of: impl FnMut(usize) -> Option<RoleSet>,
    ) -> Result<(), RoleSet> {
        self.kept.clear();
        self.vacant.iter_mut().zip(roles).for_each(|(vacant, role)| *vacant = role.min);
        let places: usize = roles.iter().map(|role| usize::from(role.min)).sum();
        // A role in which no room could be made never gets any by keeping more candidates.
        let mut hopeless = RoleSet::default();
        for candidate in 0.. {
            if self.kept.len() == places {
                break;
            }
            let fits = fits_of(candidate).ok_or(!hopeless)?;
            let mut tried = hopeless;
            match fits.iter().find(|&role| self.make_room(role, 0, &mut tried)) {
                Some(role) => {
                    self.vacant[usize::from(role)] -= 1;
                    self.kept.push(Kept { candidate, fits, role });
                }
                None => hopeless = tried,
            }
        }
        (0..places).for_each(|turn| self.take_first_role(turn));
        Ok(())
    }

    /// After [`Places::fill`], even one that failed.
    pub fn kept(&self) -> &[Kept] {
        &self.kept
    }

    /// Moves as many kept actors out of a role as the others have places for, and lets none move back.
    pub fn leave_open(&mut self, role: u8) {
        while self.make_room(role, 0, &mut RoleSet::default()) {
            self.vacant[usize::from(role)] -= 1;
        }
    }

    /// Moves one kept actor to the first role that leaves those after it placeable.
    fn take_first_role(&mut self, turn: usize) {
        let Kept { fits, role: held, .. } = self.kept[turn];
        self.vacant[usize::from(held)] += 1;
        let mut tried = RoleSet::default();
        let role =
            fits.iter().find(|&role| self.make_room(role, turn + 1, &mut tried)).unwrap_or(held);
        self.vacant[usize::from(role)] -= 1;
        self.kept[turn].role = role;
    }

    /// Sees to it that `role` has a vacant place, by moving kept actors from `movable` on.
    fn make_room(&mut self, role: u8, movable: usize, tried: &mut RoleSet) -> bool {
        if !tried.insert(role) {
            return false;
        }
        if self.vacant[usize::from(role)] > 0 {
            return true;
        }
        for holder in movable..self.kept.len() {
            let Kept { fits, role: held, .. } = self.kept[holder];
            if held == role
                && let Some(other) =
                    fits.iter().find(|&other| self.make_room(other, movable, tried))
            {
                self.vacant[usize::from(other)] -= 1;
                self.vacant[usize::from(role)] += 1;
                self.kept[holder].role = other;
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::basics::draw::mix;
    use crate::basics::name::Name;

    /// Whether all of these can hold different places, by trying every way.
    fn placeable(fits: &[u64], vacant: &[u16]) -> bool {
        fits.split_first().is_none_or(|(&first, rest)| first_role(first, rest, vacant).is_some())
    }

    fn first_role(fits: u64, others: &[u64], vacant: &[u16]) -> Option<usize> {
        (0..vacant.len()).filter(|&role| fits >> role & 1 == 1 && vacant[role] > 0).find(|&role| {
            let mut left = vacant.to_vec();
            left[role] -= 1;
            placeable(others, &left)
        })
    }

    fn by_the_book(candidates: &[u64], mut vacant: Vec<u16>) -> Option<Vec<(usize, u8)>> {
        let (mut kept, mut fits) = (Vec::new(), Vec::new());
        for (candidate, &set) in candidates.iter().enumerate() {
            if placeable(&[&fits[..], &[set]].concat(), &vacant) {
                kept.push(candidate);
                fits.push(set);
            }
        }
        (kept.len() == usize::from(vacant.iter().sum::<u16>())).then_some(())?;
        let roles = (0..kept.len()).map(|turn| {
            let role = first_role(fits[turn], &fits[turn + 1..], &vacant).unwrap();
            vacant[role] -= 1;
            role as u8
        });
        Some(kept.iter().copied().zip(roles).collect())
    }

    #[test]
    fn the_matching_agrees_with_trying_every_way() {
        let (mut bits, mut casts) = (0, 0);
        let mut below = |count: u64| {
            bits = mix(bits);
            bits % count
        };
        for _ in 0..3000 {
            let minimums: Vec<u16> = (0..4).map(|_| below(3) as u16).collect();
            let candidates: Vec<u64> = (0..below(9)).map(|_| below(16)).collect();
            let role = |&min| Role {
                name: Name::from_bits(0),
                cell: 0,
                min,
                max: None,
                tags: Vec::new(),
                start: 0,
                join: true,
                rejoin_seconds: 0.0,
            };
            let roles: Vec<Role> = minimums.iter().map(role).collect();
            let mut places = Places::default();
            let cast = places.fill(&roles, |nth| candidates.get(nth).copied().map(RoleSet));
            if let Err(helpful) = cast {
                let with_newcomers = [candidates.clone(), vec![(!helpful).0 & 15; 2]].concat();
                assert_eq!(by_the_book(&with_newcomers, minimums.clone()), None);
            }
            let cast: Option<Vec<_>> = cast
                .ok()
                .map(|()| places.kept().iter().map(|kept| (kept.candidate, kept.role)).collect());
            casts += usize::from(cast.is_some());
            assert_eq!(cast, by_the_book(&candidates, minimums));
        }
        assert!(casts > 500);
    }
}
