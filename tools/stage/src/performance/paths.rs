//! Finds the shortest way round a stage's walls.

use loiter_project::geometry::distance;
use loiter_project::stage::{Point, Stage};
use loiter_runtime::World;
use polyanya::{Coords, Mesh, Triangulation};

/// Metres that a path keeps from a wall.
const CLEARANCE: f64 = 0.25;
/// Metres of ground around all that a stage has. No spot is further off.
const MARGIN: f64 = 110.0;
/// Past this, in metres from the walls, the mesh would lose its precision.
const WIDEST_MARGIN: f64 = 500.0;

/// The ground that can be walked on.
pub(crate) struct Paths {
    mesh: Mesh,
    /// The mesh is measured from here, so that its numbers are small.
    middle: [f64; 2],
    reach: [f64; 2],
}

impl Paths {
    /// `None` for a stage without walls.
    pub fn of(stage: &Stage) -> Option<Self> {
        let ends = Some(stage.walls.as_flattened()).filter(|ends| !ends.is_empty())?;
        let extreme = |pick: fn(f64, f64) -> f64, axis: usize| {
            ends.iter().map(|end| end[axis]).reduce(pick).unwrap_or(0.0)
        };
        let middle = [0, 1].map(|axis| (extreme(f64::min, axis) + extreme(f64::max, axis)) / 2.0);
        let reach = [0, 1].map(|axis| {
            let places = stage.locations.iter().map(|location| location.at);
            let all = places.chain(stage.actors.iter().map(|actor| actor.at));
            let of_walls = extreme(f64::max, axis) - middle[axis];
            let furthest = all.map(|at| (at[axis] - middle[axis]).abs()).fold(of_walls, f64::max);
            (furthest + MARGIN).min(of_walls + WIDEST_MARGIN)
        });
        let [x, y] = reach.map(|metres| metres as f32 + 1.0);
        let mut ground =
            Triangulation::from_outer_edges(&[[-x, -y], [x, -y], [x, y], [-x, y]].map(Into::into));
        for &wall in stage.walls.iter() {
            ground.add_obstacle(outline(wall).map(|corner| local(middle, corner).into()));
        }
        let mut mesh = ground.as_navmesh();
        // It must never look for ground on the other side of a wall.
        mesh.set_search_steps(1);
        Some(Self { mesh, middle, reach })
    }

    /// The points at which the way turns. `None` if there is no way.
    pub fn corners(&self, world: &World, from: Point, to: Point) -> Option<Vec<Point>> {
        let is_clear = world.has_wall_between(from, to) == Ok(false);
        let is_beyond = |end: Point| self.clamped(end) != end;
        if is_clear && (distance(from, to) < 2.0 * CLEARANCE || is_beyond(from) || is_beyond(to)) {
            return Some(Vec::new());
        }
        let [start, end] = [self.foothold(world, from)?, self.foothold(world, to)?];
        let mut path = self.mesh.path(self.coords(start), self.coords(end))?.path;
        path.pop();
        let [x, y] = self.middle;
        let turns = path.iter().map(|at| [x + f64::from(at.x), y + f64::from(at.y), from[2]]);
        let corners = [start].into_iter().chain(turns).chain([end]);
        Some(corners.filter(|&corner| corner != from && corner != to).collect())
    }

    /// The point itself, or if it is close to a wall, open ground on the same side.
    fn foothold(&self, world: &World, point: Point) -> Option<Point> {
        const WAYS: [[f64; 2]; 8] = [
            [1.0, 0.0],
            [-1.0, 0.0],
            [0.0, 1.0],
            [0.0, -1.0],
            [1.0, 1.0],
            [1.0, -1.0],
            [-1.0, 1.0],
            [-1.0, -1.0],
        ];
        let [x, y, z] = self.clamped(point);
        let around = [0.15, 0.3, 0.6].into_iter().flat_map(|metres| {
            WAYS.map(|[across, along]| [x + across * metres, y + along * metres, z])
        });
        [[x, y, z]]
            .into_iter()
            .chain(around)
            .find(|&near| self.is_ground(near) && world.has_wall_between(point, near) == Ok(false))
    }

    /// Whether a point keeps clear of the walls.
    pub fn is_ground(&self, point: Point) -> bool {
        // `point_in_mesh` would take points just off the ground, from which no path starts.
        self.mesh.get_closest_point(self.coords(self.clamped(point))).is_some()
    }

    fn clamped(&self, [x, y, z]: Point) -> Point {
        let within = |metres: f64, axis: usize| {
            metres.clamp(self.middle[axis] - self.reach[axis], self.middle[axis] + self.reach[axis])
        };
        [within(x, 0), within(y, 1), z]
    }

    fn coords(&self, [x, y, _]: Point) -> Coords {
        Coords::on_mesh(local(self.middle, [x, y]).into())
    }
}

fn local(middle: [f64; 2], point: [f64; 2]) -> [f32; 2] {
    [0, 1].map(|axis| (point[axis] - middle[axis]) as f32)
}

/// The corners of the ground that a wall keeps people off.
fn outline([from, to]: [Point; 2]) -> [[f64; 2]; 4] {
    let length = distance([from[0], from[1], 0.0], [to[0], to[1], 0.0]);
    let [x, y] = [0, 1].map(|axis| (to[axis] - from[axis]) / length * CLEARANCE);
    [
        [from[0] - x + y, from[1] - y - x],
        [to[0] + x + y, to[1] + y - x],
        [to[0] + x - y, to[1] + y + x],
        [from[0] - x - y, from[1] - y + x],
    ]
}
