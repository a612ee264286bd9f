//! Sizing up positions that the agent is not at.

use glam::Vec3;
use prowl_tree::NodeRef;
use prowl_tree::runtime::Site;
use prowl_world::query::Candidate;

/// What a position query asks of the level. No answer depends on where a character is.
pub trait Scouting {
    /// Whether nothing on the physics `layers` lies between two points, but for `ignored`. With
    /// `None`, they are those that block the agent's sight.
    fn is_line_clear(
        &self,
        from: Vec3,
        to: Vec3,
        layers: Option<u32>,
        ignored: Option<NodeRef>,
    ) -> bool;

    /// Whether a body or an area on the physics `layers` reaches into a ball.
    fn overlaps(&self, centre: Vec3, radius: f32, layers: u32) -> bool;

    /// How brightly `point` is lit, from 0 to 1.
    fn light_at(&self, point: Vec3) -> f32;

    /// The way that `node` faces.
    fn forward_of(&self, node: NodeRef) -> Option<Vec3>;

    /// The positions that other agents have reserved, each with its radius in metres.
    fn reserved_positions(&self) -> Vec<(Vec3, f32)>;

    /// Reserves a position and a radius for the node `key`, or with `None` gives that up.
    fn reserve_position(&mut self, key: Site, reserved: Option<(Vec3, f32)>);

    /// Hears how a query has ended, so that a debugger can show it.
    fn note_query(&mut self, candidates: &[Candidate], picked: Option<usize>);
}

prowl_tree::part!(Scouting);
