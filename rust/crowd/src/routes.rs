//! Sharing routes, and taking turns to search for the rest.

use std::collections::VecDeque;

use foldhash::HashMap;
use prowl_world::navmesh::{MeshPoint, NavMesh, RouteField, RouteSearch};
use serde::{Deserialize, Serialize};

use super::MemberId;
use super::ways::Ways;

/// Members who must be waiting for one goal before the ways to it are found for all.
const POPULAR: u32 = 6;
/// Goals whose ways are kept. The oldest makes room.
const MOST_FIELDS: usize = 64;

/// What is saved of [`Routes`], as the fields follow from their goals.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct RouteRecord {
    /// Who waits for a search, and to which triangle, in order of asking.
    queue: VecDeque<(MemberId, u32)>,
    /// The triangles that have fields, oldest first.
    goals: VecDeque<u32>,
}

#[derive(Default)]
pub(super) struct Routes {
    record: RouteRecord,
    /// How many in the queue want each triangle.
    demand: HashMap<u32, u32>,
    fields: HashMap<u32, RouteField>,
}

impl Routes {
    pub fn restore(record: RouteRecord, mesh: Option<&NavMesh>, ways: &Ways) -> Self {
        let (mut routes, search) = (Self::default(), &mut RouteSearch::default());
        for (member, goal) in record.queue {
            routes.ask(member, goal);
        }
        if let Some(mesh) = mesh {
            for goal in record.goals.into_iter().take(MOST_FIELDS) {
                routes.share(goal, mesh, ways, search);
            }
        }
        routes
    }

    pub fn record(&self) -> &RouteRecord {
        &self.record
    }

    /// The ways to `end`, if they are shared.
    pub fn field(&self, end: MeshPoint) -> Option<&RouteField> {
        self.fields.get(&end.triangle)
    }

    pub fn ask(&mut self, member: MemberId, goal: u32) {
        self.record.queue.push_back((member, goal));
        *self.demand.entry(goal).or_default() += 1;
    }

    /// Gives turns in order of asking, until `budget` searches are spent. A member whose route is
    /// shared costs none. Returns the searches that were spent.
    pub fn serve(
        &mut self,
        budget: usize,
        mesh: &NavMesh,
        ways: &Ways,
        search: &mut RouteSearch,
        mut grant: impl FnMut(MemberId),
    ) -> usize {
        let (mut spent, mut may_share) = (0, true);
        while spent < budget
            && let Some((member, goal)) = self.record.queue.pop_front()
        {
            let demand = self.demand.remove(&goal).unwrap_or(1);
            if demand > 1 {
                self.demand.insert(goal, demand - 1);
            }
            if !self.fields.contains_key(&goal) {
                spent += 1;
                // A field covers the whole island, so one a step is enough.
                if demand >= POPULAR && std::mem::take(&mut may_share) {
                    self.share(goal, mesh, ways, search);
                }
            }
            grant(member);
        }
        spent
    }

    pub fn forget_fields(&mut self) {
        self.record.goals.clear();
        self.fields.clear();
    }

    fn share(&mut self, goal: u32, mesh: &NavMesh, ways: &Ways, search: &mut RouteSearch) {
        if self.record.goals.len() >= MOST_FIELDS
            && let Some(oldest) = self.record.goals.pop_front()
        {
            self.fields.remove(&oldest);
        }
        if let Some(field) = ways.field(search, mesh, goal) {
            self.record.goals.push_back(goal);
            self.fields.insert(goal, field);
        }
    }
}
