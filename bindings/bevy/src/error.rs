//! Why a call on the resource was refused.

use bevy_ecs::entity::Entity;
use loiter_runtime::LoadError;

/// Why a call on [`Loiter`](crate::Loiter) was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The entity lacks the component, or has not been [linked](crate::Notice::Linked) yet.
    #[error("entity {entity} has no `{component}`, or it has not been linked yet")]
    #[non_exhaustive]
    NotLinked {
        /// The entity that was asked about.
        entity: Entity,
        /// `Location`, `Prop` or `Actor`.
        component: &'static str,
    },
    /// A save cannot be restored, nor time skipped, until the scripts have loaded.
    #[error("the scripts have not loaded yet")]
    NotLoaded,
    /// The runtime refused the call.
    #[error(transparent)]
    Runtime(#[from] loiter_runtime::Error),
    /// The runtime refused the save.
    #[error(transparent)]
    Load(#[from] LoadError),
}
