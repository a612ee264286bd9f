//! One step of a crowd.
//!
//! Whatever needs the scene or an order happens first, on the caller's thread. Then each member
//! changes only itself, reading the crowd as it was when the step began. What members have to say
//! is gathered afterwards, in their order. So the threads cannot affect the result.

use glam::Vec2;
use prowl_tree::NodeRef;
use prowl_world::navmesh::{NavMesh, RouteSearch};
use prowl_world::senses::Hearing;

use super::common::Common;
use super::events::Outbox;
use super::eyes::line_from;
use super::mind::Mind;
use super::spacing::Overlaps;
use super::walker::Walker;
use super::{Crowd, CrowdLevel, FLOATS_PER_MEMBER, MemberEvent, Workers};

/// Members in one job.
const BATCH: usize = 256;
/// Members for whom it is worth waking a thread.
const THREAD_SHARE: usize = 2048;

impl Crowd {
    /// Lets `delta` seconds pass. Nothing happens until the crowd has a navmesh.
    ///
    /// `instances` receives what [`write_instances`](Self::write_instances) would give afterwards,
    /// at less cost.
    pub fn step(
        &mut self,
        delta: f64,
        level: &mut dyn CrowdLevel,
        workers: &Workers,
        instances: &mut [f32],
    ) {
        let has_time_passed = delta > 0.0 && delta.is_finite();
        let Some(mesh) = self.common.mesh.clone().filter(|_| has_time_passed) else {
            return self.write_instances(instances);
        };
        self.common.now += delta;
        let (now, delta) = (self.common.now, delta as f32);
        self.common.delta = delta;
        let age_of = |made_at: f64| (now - made_at) as f32 - delta;
        self.common
            .noises
            .retain(|&(_, made_at)| Hearing::default().remembers(age_of(made_at), delta));
        self.common.known.refresh(level, &self.common.settings);
        let threads = (self.walkers.len() / THREAD_SHARE).clamp(1, workers.count());
        self.searches.resize_with(threads, RouteSearch::default);
        self.survey(delta, level);
        self.grant_searches(&mesh);
        self.common.spacing.sort();

        let mut outboxes = std::mem::take(&mut self.outboxes);
        outboxes.resize_with(self.walkers.len().div_ceil(BATCH), Outbox::default);
        let common = &self.common;
        let rows = instances.as_chunks_mut().0.chunks_mut(BATCH);
        let rows = rows.chain(std::iter::repeat_with(Default::default));
        let members = std::iter::zip(self.walkers.chunks_mut(BATCH), self.minds.chunks_mut(BATCH));
        let batches = members.zip(rows).zip(&mut outboxes).enumerate();
        workers.share(
            batches,
            &mut self.searches,
            |(number, (((walkers, minds), rows), outbox)), search| {
                decide(walkers, minds, &mesh, common, search, outbox);
                stride(number * BATCH, walkers, rows, &mesh, common);
            },
        );

        self.common.delta = 0.0;
        let count = self.walkers.len();
        outboxes.iter_mut().for_each(|outbox| self.deliver(outbox));
        self.outboxes = outboxes;
        if self.walkers.len() != count {
            self.write_instances(instances);
        }
    }

    /// For as many members as fit, in order: a row-major 3×4 transform with -Z forwards, then the
    /// number of its clip, the share of that played, how freshly it is hurt, and a number of its
    /// own from 0 to 1.
    pub fn write_instances(&self, instances: &mut [f32]) {
        for (row, walker) in instances.as_chunks_mut().0.iter_mut().zip(&self.walkers) {
            *row = walker.instance();
        }
    }

    /// Counts down, notes where everyone is, and casts the rays that they need. It is one pass,
    /// since a large crowd does not fit in the cache.
    fn survey(&mut self, delta: f32, level: &mut dyn CrowdLevel) {
        let Common {
            settings,
            vision,
            known,
            sightlines,
            spacing,
            now,
            ..
        } = &mut self.common;
        let fresh_since = *now - f64::from(settings.tick_interval) + 1e-4;
        let range = vision.reach();
        spacing.clear(self.walkers.len(), 2.0 * settings.radius);
        for walker in &mut self.walkers {
            walker.countdown -= delta;
            if walker.is_dead {
                continue;
            }
            spacing.note(walker.spot.position);
            if walker.is_due() {
                for target in &known.targets {
                    if let Some(offset) = line_from(target, walker.eye(settings), range) {
                        sightlines.ask(NodeRef(target.id), offset, fresh_since);
                    }
                }
            }
        }
        self.work.rays += sightlines.cast(settings.ray_budget, *now, |target, along| {
            let head = known.target(target).map(|(target, _)| target.points[0]);
            head.map_or(0.0, |head| {
                level
                    .cast_ray(head, head + along * range)
                    .map_or(f32::INFINITY, |hit| hit.distance(head))
            })
        }) as u64;
    }

    fn grant_searches(&mut self, mesh: &NavMesh) {
        let budget = match self.common.settings.path_budget {
            0 => (self.walkers.len() / 100).max(32),
            budget => budget,
        };
        let grant = |member| {
            if let Some(&index) = self.places.get(&member) {
                self.walkers[index as usize].may_search = true;
            }
        };
        let (routes, search) = (&mut self.common.routes, &mut self.searches[0]);
        self.work.searches += routes.serve(budget, mesh, search, grant) as u64;
    }

    pub(super) fn deliver(&mut self, outbox: &mut Outbox) {
        for (member, event) in outbox.events.drain(..) {
            // Every member runs into the same problems, and once is enough.
            if !matches!(&event, MemberEvent::Problem(_, message) if !self.reported.insert(message.clone()))
            {
                self.events.push((member, event));
            }
        }
        for (member, slot, value) in outbox.writes.drain(..) {
            let shared = &mut self.common.shared[slot.index()];
            if shared.as_ref() != Some(&value) {
                *shared = Some(value.clone());
                let key = self.common.program.layout().info(slot).key.clone();
                let event = MemberEvent::SharedWrite(key, value);
                self.events.push((member, event));
            }
        }
        for path in outbox.paths.drain(..) {
            self.common.known.note_path(path);
        }
        for (member, goal) in outbox.lost.drain(..) {
            self.common.routes.ask(member, goal);
        }
        for member in outbox.expired.drain(..) {
            self.remove(member);
        }
        self.work.ticks += std::mem::take(&mut outbox.ticks);
        self.work.sight_answers += std::mem::take(&mut outbox.sight_answers);
    }
}

/// Ticks the members whose turn it is, and steers those who have come to a corner.
fn decide(
    walkers: &mut [Walker],
    minds: &mut [Mind],
    mesh: &NavMesh,
    common: &Common,
    search: &mut RouteSearch,
    outbox: &mut Outbox,
) {
    let (mut busy, mut count) = ([0u16; BATCH], 0);
    for (index, walker) in (0..).zip(walkers.iter()) {
        busy[count] = index;
        count += usize::from(walker.is_due() | walker.may_search | walker.is_at_aim(common.delta));
    }
    let busy = busy[..count].iter().map(|&index| usize::from(index));
    busy.clone().for_each(|index| minds[index].fetch());
    for index in busy {
        let (walker, mind) = (&mut walkers[index], &mut minds[index]);
        if std::mem::take(&mut walker.may_search) {
            mind.journey.search(walker, mesh, common, search);
        }
        if walker.is_at_aim(common.delta) {
            mind.journey.pass_aim(walker, mesh, common);
        }
        match (walker.is_due(), walker.is_dead) {
            (true, false) => mind.think(walker, mesh, common, outbox),
            (true, true) => outbox.expired.push(mind.id),
            (false, _) => {}
        }
        outbox
            .lost
            .extend(mind.journey.ask().map(|goal| (mind.id, goal)));
    }
}

/// Moves a batch. Several short loops let the processor work on many members at once.
fn stride(
    first: usize,
    walkers: &mut [Walker],
    rows: &mut [[f32; FLOATS_PER_MEMBER]],
    mesh: &NavMesh,
    common: &Common,
) {
    let mut ways = [Vec2::ZERO; BATCH];
    let mut overlaps = [Overlaps::default(); BATCH];
    let mut steps = [Vec2::ZERO; BATCH];
    for (walker, way) in walkers.iter().zip(&mut ways) {
        *way = walker.forwards();
    }
    let (spacing, height) = (&common.spacing, common.settings.height);
    for (index, walker) in walkers.iter().enumerate() {
        if walker.is_active() {
            overlaps[index] = spacing.overlaps_at(walker.spot.position, ways[index], height);
        }
    }
    for (index, walker) in walkers.iter_mut().enumerate() {
        if walker.is_active() {
            steps[index] = walker.accelerate(first + index, ways[index], overlaps[index], common);
        }
    }
    for (walker, &step) in walkers.iter_mut().zip(&steps) {
        walker.spot = mesh.slide(walker.spot, step);
    }
    for (walker, &way) in walkers.iter_mut().zip(&ways) {
        walker.pose(way, common);
    }
    for (row, walker) in rows.iter_mut().zip(walkers) {
        *row = walker.instance();
    }
}
