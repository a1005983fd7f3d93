//! For each thing that is on offer, the locations that offer it, by where they are.

use rstar::{AABB, ParentNode, PointDistance, RTree, RTreeNode, RTreeObject};
use rustc_hash::FxHashMap;

use super::location::Area;
use crate::basics::geometry::{Point, squared_distance};
use crate::basics::handle::LocationId;
use crate::basics::name::Name;
use crate::basics::prefetch::prefetch;

/// Going through so many is quicker than asking the tree for them in order.
const FEW_PLACES: usize = 24;

#[derive(Clone, Default)]
pub(crate) struct Places(FxHashMap<Name, Offering>);

#[derive(Clone, Default)]
struct Offering {
    tree: RTree<Place>,
    /// No place here has ever had a larger radius.
    widest: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Place {
    pub id: LocationId,
    pub birth: u64,
    pub area: Area,
}

/// The bits of a squared distance, which sort as the number does, the place's birth, and the place.
pub(crate) type Ranked = (u64, u64, LocationId);

impl Places {
    pub fn add(&mut self, offer: Name, place: Place) {
        let offering = self.0.entry(offer).or_default();
        offering.widest = offering.widest.max(place.area.radius);
        offering.tree.insert(place);
    }

    pub fn remove(&mut self, offer: Name, place: Place) {
        if let Some(offering) = self.0.get_mut(&offer) {
            offering.tree.remove(&place);
        }
    }

    /// Adds at least the nearest `count` that are wanted and within `reach` to an empty list, the nearest and
    /// then the oldest first. Says whether it has added them all. If it finds few at once, `prepare` sees
    /// them before any is asked about.
    pub fn nearest(
        &self,
        offer: Name,
        from: Point,
        (count, reach): (usize, f64),
        prepare: impl FnOnce(&[Ranked]),
        mut is_wanted: impl FnMut(LocationId) -> bool,
        found: &mut Vec<Ranked>,
    ) -> bool {
        let Some(Offering { tree, .. }) = self.0.get(&offer) else { return true };
        // The margin leaves a place on the very edge to the script's own comparison.
        let (most, few) = (reach * reach * (1.0 + 1e-9), FEW_PLACES.max(count));
        let mut is_all = (reach.is_finite() || tree.size() <= few)
            && list_within(tree.root(), from, (few, most), found);
        if is_all {
            prepare(found);
            found.retain(|&(_, _, id)| is_wanted(id));
        } else {
            found.clear();
            let in_order = tree.nearest_neighbor_iter_with_distance_2(&from);
            is_all =
                in_order.take_while(|&(_, squared)| squared <= most).all(|(place, squared)| {
                    // The tree gives ties in any order, so all of the last distance are taken.
                    let is_a_tie = found.last().is_some_and(|last| last.0 == squared.to_bits());
                    let goes_on = found.len() < count || is_a_tie;
                    if goes_on && is_wanted(place.id) {
                        found.push((squared.to_bits(), place.birth, place.id));
                    }
                    goes_on
                });
        }
        found.sort_unstable();
        is_all
    }

    /// Every area that comes within `reach` of a point, and some others.
    pub fn around(&self, offer: Name, point: Point, reach: f64) -> impl Iterator<Item = Area> {
        self.0.get(&offer).into_iter().flat_map(move |Offering { tree, widest }| {
            let squared = (reach + widest) * (reach + widest);
            tree.locate_within_distance(point, squared).map(|place| place.area)
        })
    }
}

/// Lists the places whose squared distance is at `most` this. It gives up, with `false`, on more than `few`.
fn list_within(
    node: &ParentNode<Place>,
    from: Point,
    (few, most): (usize, f64),
    found: &mut Vec<Ranked>,
) -> bool {
    node.children().iter().for_each(prefetch);
    node.children().iter().all(|child| match child {
        RTreeNode::Leaf(place) => {
            let squared = place.distance_2(&from);
            found.extend((squared <= most).then_some((squared.to_bits(), place.birth, place.id)));
            found.len() <= few
        }
        RTreeNode::Parent(parent) => {
            parent.envelope().distance_2(&from) > most
                || list_within(parent, from, (few, most), found)
        }
    })
}

impl RTreeObject for Place {
    type Envelope = AABB<Point>;

    /// The tree balances by volume, which points on flat ground would not have.
    fn envelope(&self) -> Self::Envelope {
        let centre = self.area.centre;
        AABB::from_corners(centre.map(|metres| metres - 0.5), centre.map(|metres| metres + 0.5))
    }
}

impl PointDistance for Place {
    fn distance_2(&self, point: &Point) -> f64 {
        squared_distance(self.area.centre, *point)
    }
}
