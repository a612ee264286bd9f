//! Movers: they walk an agent's body along the navmesh.
