//! The 2D or 3D node that a Loiter node is the child of, and which gives it its place.

use godot::prelude::*;

#[derive(Clone)]
pub enum Body {
    /// With the pixels that make a metre.
    Flat(Gd<Node2D>, f32),
    Solid(Gd<Node3D>),
}

/// In metres. A 2D body lies in the plane of the first two axes.
#[derive(Clone, Copy, PartialEq)]
pub struct Pose {
    pub position: [f64; 3],
    /// Along +X in 2D, and along -Z in 3D.
    pub facing: [f64; 3],
}

impl Body {
    pub fn of(node: &Gd<Node>, pixels_per_metre: f32) -> Option<Self> {
        match node.get_parent()?.try_cast() {
            Ok(solid) => Some(Self::Solid(solid)),
            Err(other) => other.try_cast().ok().map(|flat| Self::Flat(flat, pixels_per_metre)),
        }
    }

    pub fn pose(&self) -> Pose {
        let [position, facing] = match self {
            Self::Flat(node, scale) => {
                let Transform2D { a, origin, .. } = node.get_global_transform();
                [origin / *scale, a].map(|Vector2 { x, y }| [x, y, 0.0])
            }
            Self::Solid(node) => {
                let Transform3D { basis, origin } = node.get_global_transform();
                [origin, Vector3::ZERO - basis.col_c()].map(|vector| vector.to_array())
            }
        };
        Pose { position: position.map(f64::from), facing: facing.map(f64::from) }
    }

    pub fn place(&mut self, position: [f64; 3]) {
        let [x, y, z] = position.map(|metres| metres as f32);
        match self {
            Self::Flat(node, scale) => node.set_global_position(Vector2::new(x, y) * *scale),
            Self::Solid(node) => node.set_global_position(Vector3::new(x, y, z)),
        }
    }
}
