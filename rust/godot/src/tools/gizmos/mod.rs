//! What the editor draws for rooms, doors, places and sight, in its 2D and 3D views.

mod figures;
mod flat;
mod handles;
mod plugin;
mod reshape;
mod solid;
