//! Keeps a large building's graph in step with a few changes, without reading the rest.

use prowl_world::rooms::{DoorId, Doorsteps, Extent, RoomGraph, RoomId};

use super::{SURVEY_INTERVAL, Surveyor};
use crate::engine::prelude::*;
use crate::world::navmesh::navmesh_of;
use crate::world::rooms::snapshot::MapSnapshot;
use crate::world::rooms::{DoorNode, RoomNode};

/// So many members, or one in this many, may change at once and be taken one by one.
const FEW: usize = 12;

/// A room or a door that has come, gone, moved or been changed.
pub(in crate::world::rooms) struct Touched {
    pub id: u64,
    /// `None` if it has left the level.
    pub node: Option<Spatial>,
}

impl Surveyor {
    /// Whether [`Self::amend`] will do, when `touched` of so many `members` have changed.
    pub fn can_amend(&self, graph: &RoomGraph, touched: usize, members: usize) -> bool {
        graph.is_large()
            && graph.placement() == glam::Affine3A::IDENTITY
            && !self.is_survey_due
            && touched <= FEW.max(members / FEW)
    }

    /// Gives the doorsteps of each door that it has fitted again, or `None` if the whole must be surveyed.
    /// Unless it `is_stale`, the members have only moved, and are fitted to the navmesh now and then.
    pub fn amend(
        &mut self,
        graph: &mut RoomGraph,
        touched: &[Touched],
        anchor: &Spatial,
        mut is_stale: bool,
    ) -> Option<Vec<(DoorId, Doorsteps)>> {
        for member in touched {
            if let Some(changed) = self.take_in(graph, member) {
                self.doubt(changed);
            }
        }
        let frame = physics_frame();
        let has_waited =
            |since: Option<u64>| since.is_none_or(|then| frame - then >= SURVEY_INTERVAL);
        // Reading the map costs a little for each region, so one that keeps moving is not followed closely.
        if self.is_map_in_doubt && (is_stale || has_waited(self.moved_on)) {
            self.is_map_in_doubt = false;
            let ground = MapSnapshot::of(anchor);
            let changes = self.ground.changes_to(&ground);
            self.is_amended |= changes.is_none();
            let changes = changes?;
            let has_same_parts = self.ground.has_parts_of(&ground);
            self.moved_on = (has_same_parts && !changes.is_empty()).then_some(frame);
            if !changes.is_empty() {
                is_stale |= !has_same_parts;
                self.ground = ground;
                self.known_floors.clear();
            }
            changes.into_iter().for_each(|changed| self.doubt(changed));
        }
        let mut doorsteps = Vec::new();
        if !self.doubts.is_empty() && (is_stale || has_waited(self.surveyed_on)) {
            let mesh = navmesh_of(&anchor.node(), u32::MAX);
            let has_terrain = anchor.dimension() == Dimension::Three;
            for changed in std::mem::take(&mut self.doubts) {
                doorsteps.extend(graph.resurvey(
                    changed,
                    mesh.as_deref(),
                    &self.ground.links,
                    has_terrain,
                )?);
            }
            self.surveyed_on = Some(frame);
        }
        Some(doorsteps)
    }

    fn take_in(&mut self, graph: &mut RoomGraph, Touched { id, node }: &Touched) -> Option<Extent> {
        let Some(node) = node else {
            self.placings.remove(id);
            return (graph.remove_room(RoomId(*id))).or_else(|| graph.remove_door(DoorId(*id)));
        };
        self.placings.insert(*id, node.transform());
        match RoomNode::of(&node.node()) {
            Some(room) => graph.put_room(room.describe()),
            None => graph.put_door(DoorNode::of(&node.node())?.bind().describe()),
        }
    }

    /// Has `changed` surveyed, together with what it touches.
    fn doubt(&mut self, mut changed: Extent) {
        self.is_amended = true;
        while let Some(other) = self.doubts.iter().position(|other| other.meets(changed)) {
            changed = changed.with(self.doubts.swap_remove(other));
        }
        self.doubts.push(changed);
    }
}
