use prowl_tree::prelude::*;
use prowl_world::query::{Candidate, beside_doorway};

use super::making::{Projector, add};
use super::points::Query;
use super::subjects::{Targets, nothing_to_go_by, subjects};
use crate::parts::Building;

node! {
    /// A step of a `FindPosition`: adds points by the wall on both hands of each door of a room, on its
    /// inside. Each stands for its door. In a level with no rooms it adds none.
    DoorPoints: Action, label "Points beside the doors[ round {around}]", needs [Building] {
        /// What is in the room: a node, a position, or an array of those. Left out, it is the agent.
        around: Option<Param<Targets>>,
        query: Query,
    }
}

impl Behaviour for DoorPoints {
    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(centres) = subjects(cx, &self.around, &None) else {
            return nothing_to_go_by(cx);
        };
        let graph = cx
            .part::<dyn Building>()
            .and_then(|building| building.graph());
        let (graph, projector) = (graph.unwrap_or_default(), Projector::new(cx));
        let (mut rooms, mut points) = (Vec::new(), Vec::new());
        for room in centres.iter().map(|centre| graph.room_at(centre.feet)) {
            if rooms.contains(&room) {
                continue;
            }
            rooms.push(room);
            for door in graph.doors_of(room).filter(|door| !door.is_open_way()) {
                let offsets = beside_doorway(&door.doorway, door.entry_in(room));
                let beside =
                    offsets.filter_map(|offset| projector.project(door.doorway.centre, offset));
                points.extend(
                    beside
                        .filter(|&point| graph.room_at(point) == room)
                        .map(|point| Candidate {
                            node: Some(door.id.0),
                            ..Candidate::at(point)
                        }),
                );
            }
        }
        add(cx, self.query, points)
    }
}
