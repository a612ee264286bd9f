//! One step of a crowd.
//!
//! Whatever needs the scene or an order happens first, on the caller's thread. Then each member
//! changes only itself, reading the crowd as it was when the step began. What members have to say
//! is gathered afterwards, in their order. So the threads cannot affect the result.

use std::sync::Arc;

use glam::Vec2;
use prowl_tree::blackboard::{Layout, Slot, Value};
use prowl_world::navmesh::{NavMesh, Search};

use super::landmarks::Landmarks;
use super::memory::SenseSlots;
use super::mind::Mind;
use super::routes::Routes;
use super::senses::{ECHO, LOSING_RANGE, Noise, line_from};
use super::sightlines::Sightlines;
use super::spacing::{Press, Spacing};
use super::walker::Walker;
use super::{Common, Crowd, FLOATS_PER_MEMBER, MemberId, News, Settings, Workers, World};

/// Members in one job.
const BATCH: usize = 256;
/// Members for whom it is worth waking a thread.
const THREAD_SHARE: usize = 2048;

/// What every member may read during a step.
pub(super) struct Scene<'a> {
    pub settings: &'a Settings,
    pub mesh: Option<&'a Arc<NavMesh>>,
    pub layout: &'a Layout,
    pub slots: SenseSlots,
    pub shared: &'a [Option<Value>],
    pub landmarks: &'a Landmarks,
    pub noises: &'a [Noise],
    pub routes: &'a Routes,
    pub sightlines: &'a Sightlines,
    pub spacing: &'a Spacing,
    /// Seconds since the crowd began.
    pub now: f64,
    /// Seconds that the step lasts.
    pub delta: f32,
}

impl Common {
    pub(super) fn scene(&self, delta: f32) -> Scene<'_> {
        Scene {
            settings: &self.settings,
            mesh: self.mesh.as_ref(),
            layout: self.program.layout(),
            slots: self.slots,
            shared: &self.shared,
            landmarks: &self.landmarks,
            noises: &self.noises,
            routes: &self.routes,
            sightlines: &self.sightlines,
            spacing: &self.spacing,
            now: self.now,
            delta,
        }
    }
}

/// What a batch of members has to say.
#[derive(Default)]
pub(super) struct Outbox {
    pub news: Vec<(MemberId, News)>,
    /// To shared slots.
    pub writes: Vec<(MemberId, Slot, Value)>,
    /// Of nodes to look up.
    pub paths: Vec<String>,
    /// Who wants a search, and to which triangle.
    pub lost: Vec<(MemberId, u32)>,
    pub expired: Vec<MemberId>,
    pub ticks: u64,
    pub sight_answers: u64,
}

impl Crowd {
    /// Lets `delta` seconds pass. Nothing happens until the crowd has a navmesh.
    ///
    /// `instances` receives what [`write_instances`](Self::write_instances) would give afterwards,
    /// at less cost.
    pub fn step(
        &mut self,
        delta: f64,
        world: &mut dyn World,
        workers: &Workers,
        instances: &mut [f32],
    ) {
        let Some(mesh) = self
            .common
            .mesh
            .clone()
            .filter(|_| delta > 0.0 && delta.is_finite())
        else {
            return self.write_instances(instances);
        };
        self.common.now += delta;
        let (now, delta) = (self.common.now, delta as f32);
        self.common
            .noises
            .retain(|noise| now - noise.made_at <= ECHO + f64::from(delta));
        self.common.landmarks.refresh(world, &self.common.settings);
        self.searches.resize_with(
            workers
                .count()
                .min(self.walkers.len() / THREAD_SHARE)
                .max(1),
            Search::default,
        );
        self.survey(delta, world);
        self.grant_searches(&mesh);
        self.common.spacing.sort();

        let mut outboxes = std::mem::take(&mut self.outboxes);
        outboxes.resize_with(self.walkers.len().div_ceil(BATCH), Outbox::default);
        let scene = self.common.scene(delta);
        let rows = instances
            .as_chunks_mut()
            .0
            .chunks_mut(BATCH)
            .chain(std::iter::repeat_with(Default::default));
        let members = self
            .walkers
            .chunks_mut(BATCH)
            .zip(self.minds.chunks_mut(BATCH));
        let batches = members.zip(rows).zip(&mut outboxes).enumerate();
        workers.share(
            batches,
            &mut self.searches,
            |(number, (((walkers, minds), rows), outbox)), search| {
                decide(walkers, minds, &mesh, &scene, search, outbox);
                stride(number * BATCH, walkers, rows, &mesh, &scene);
            },
        );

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
    fn survey(&mut self, delta: f32, world: &mut dyn World) {
        let Common {
            settings,
            landmarks,
            sightlines,
            spacing,
            now,
            ..
        } = &mut self.common;
        let fresh_since = *now - f64::from(settings.tick_interval) + 1e-4;
        spacing.clear(self.walkers.len(), 2.0 * settings.radius);
        for walker in &mut self.walkers {
            walker.countdown -= delta;
            if walker.is_dead {
                continue;
            }
            spacing.note(walker.spot.position);
            if walker.is_due() {
                for (&(target, _), figure) in landmarks.targets.iter().zip(&landmarks.figures) {
                    if let Some(offset) = line_from(figure.head, walker, settings) {
                        sightlines.ask(target, offset, fresh_since);
                    }
                }
            }
        }
        let range = settings.sight_range * LOSING_RANGE;
        self.work.rays += sightlines.cast(settings.ray_budget, *now, |target, along| {
            let head = landmarks.figure_of(target).map(|figure| figure.head);
            head.map_or(0.0, |head| {
                world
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
        self.work.searches +=
            self.common
                .routes
                .serve(budget, mesh, &mut self.searches[0], |member| {
                    if let Some(&index) = self.places.get(&member) {
                        self.walkers[index as usize].may_search = true;
                    }
                }) as u64;
    }

    pub(super) fn deliver(&mut self, outbox: &mut Outbox) {
        for (member, news) in outbox.news.drain(..) {
            // Every member runs into the same problems, and once is enough.
            if !matches!(&news, News::Problem(_, message) if !self.reported.insert(message.clone()))
            {
                self.news.push((member, news));
            }
        }
        for (member, slot, value) in outbox.writes.drain(..) {
            let shared = &mut self.common.shared[slot.index()];
            if shared.as_ref() != Some(&value) {
                *shared = Some(value.clone());
                self.news.push((
                    member,
                    News::SharedWrite(self.common.program.layout().info(slot).key.clone(), value),
                ));
            }
        }
        outbox
            .paths
            .drain(..)
            .for_each(|path| self.common.landmarks.note_path(path));
        outbox
            .lost
            .drain(..)
            .for_each(|(member, goal)| self.common.routes.ask(member, goal));
        outbox
            .expired
            .drain(..)
            .for_each(|member| _ = self.remove(member));
        self.work.ticks += std::mem::take(&mut outbox.ticks);
        self.work.sight_answers += std::mem::take(&mut outbox.sight_answers);
    }
}

/// Ticks the members whose turn it is, and steers those who have come to a corner.
fn decide(
    walkers: &mut [Walker],
    minds: &mut [Mind],
    mesh: &NavMesh,
    scene: &Scene,
    search: &mut Search,
    outbox: &mut Outbox,
) {
    let (mut busy, mut count) = ([0u16; BATCH], 0);
    for (index, walker) in (0..).zip(walkers.iter()) {
        busy[count] = index;
        count += usize::from(walker.is_due() | walker.may_search | walker.is_at_aim(scene.delta));
    }
    let busy = busy[..count].iter().map(|&index| usize::from(index));
    busy.clone().for_each(|index| minds[index].fetch());
    for index in busy {
        let (walker, mind) = (&mut walkers[index], &mut minds[index]);
        if std::mem::take(&mut walker.may_search) {
            mind.journey.search(walker, mesh, scene, search);
        }
        if walker.is_at_aim(scene.delta) {
            mind.journey.pass_aim(walker, mesh, scene);
        }
        match (walker.is_due(), walker.is_dead) {
            (true, false) => mind.think(walker, mesh, scene, outbox),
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
    scene: &Scene,
) {
    let (mut ways, mut presses, mut steps) = (
        [Vec2::ZERO; BATCH],
        [Press::default(); BATCH],
        [Vec2::ZERO; BATCH],
    );
    for (walker, way) in walkers.iter().zip(&mut ways) {
        *way = walker.forwards();
    }
    for (index, walker) in walkers
        .iter()
        .enumerate()
        .filter(|(_, walker)| walker.is_active())
    {
        presses[index] =
            scene
                .spacing
                .press_on(walker.spot.position, ways[index], scene.settings.height);
    }
    for (index, walker) in walkers
        .iter_mut()
        .enumerate()
        .filter(|(_, walker)| walker.is_active())
    {
        steps[index] = walker.accelerate(first + index, ways[index], presses[index], scene);
    }
    for (walker, &step) in walkers.iter_mut().zip(&steps) {
        walker.spot = mesh.slide(walker.spot, step);
    }
    for (walker, &way) in walkers.iter_mut().zip(&ways) {
        walker.pose(way, scene);
    }
    for (row, walker) in rows.iter_mut().zip(walkers) {
        *row = walker.instance();
    }
}
