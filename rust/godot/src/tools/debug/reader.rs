//! A timeline, for the view in `addons/prowl/ui/debugger`.

use std::sync::Arc;

use godot::prelude::*;
use prowl_tools::trace::{LANES, Moment, Phase, Timeline, clock};

use super::trace_file;

/// Reads a recording for Prowl's debugger. It is not meant for games to call.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
struct ProwlTraceReader {
    timeline: Timeline,
    /// What the last seek found.
    moment: Moment,
    /// Its nodes' numbers in the order that the graph wants, which gives their indices.
    order: Vec<u32>,
    indices: Vec<i32>,
    /// Counts the times that a seek has found another tree.
    revision: i64,
}

#[godot_api]
impl ProwlTraceReader {
    /// Seconds as minutes and seconds.
    #[func]
    fn clock(seconds: f64) -> String {
        clock(seconds)
    }

    /// Takes in the next part of a stream, and gives whether it fitted.
    #[func]
    fn absorb(&mut self, bytes: PackedByteArray) -> bool {
        self.timeline.absorb(bytes.as_slice()).is_ok()
    }

    /// Reads a file, and gives what went wrong, if anything.
    #[func]
    fn open(&mut self, path: GString) -> String {
        let opened = trace_file::load(&path).map(|timeline| self.timeline = timeline);
        opened.err().map(|(_, message)| message).unwrap_or_default()
    }

    /// Writes a file, and gives what went wrong, if anything.
    #[func]
    fn save(&self, path: GString) -> String {
        let saved = trace_file::save(&self.timeline.to_bytes(), &path);
        saved.err().map(|(_, message)| message).unwrap_or_default()
    }

    /// The oldest position.
    #[func]
    fn get_start(&self) -> i64 {
        self.timeline.start() as i64
    }

    /// The newest position.
    #[func]
    fn get_end(&self) -> i64 {
        self.timeline.end() as i64
    }

    /// The oldest time.
    #[func]
    fn get_start_time(&self) -> f64 {
        self.timeline.start_time()
    }

    /// The newest time.
    #[func]
    fn get_end_time(&self) -> f64 {
        self.timeline.head().time
    }

    /// The position after all that had happened by `time`.
    #[func]
    fn position_at(&self, time: f64) -> i64 {
        self.timeline.position_at(time) as i64
    }

    /// The position of the next or the previous entry or exit, or -1.
    #[func]
    fn step_from(&self, position: i64, forwards: bool) -> i64 {
        let step = if forwards {
            Timeline::step_after
        } else {
            Timeline::step_before
        };
        step(&self.timeline, position.max(0) as u64).map_or(-1, |position| position as i64)
    }

    /// Goes to `position`, and describes the agent there.
    #[func]
    fn seek(&mut self, position: i64) -> VarDictionary {
        let position = position.max(0) as u64;
        let old = std::mem::replace(&mut self.moment, self.timeline.moment_at(position));
        let outline = &self.moment.outline;
        if !Arc::ptr_eq(&old.outline, outline) && old.outline.nodes != outline.nodes {
            self.order = outline.preorder();
            self.indices = vec![0; self.order.len()];
            self.order
                .iter()
                .zip(0..)
                .for_each(|(id, index)| self.indices[*id as usize] = index);
            self.revision += 1;
        }
        let marks = || self.order.iter().map(|id| &self.moment.marks[*id as usize]);
        // These are the client's `Finding`.
        let findings = marks().map(|mark| match &mark.look {
            None => 0u8,
            Some(look) => 1 + 2 * u8::from(look.passes) + u8::from(look.reason.is_own),
        });
        vdict! {
            "time" => self.moment.time,
            "agent" => outline.agent.as_str(),
            "revision" => self.revision,
            "action" => self.moment.action().map_or(-1, |id| self.index_of(id.into())),
            "ways_in" => &self.moment.running().filter_map(|id| self.moment.way_into(id)).map(|way| self.index_of(way.into())).collect::<PackedInt32Array>(),
            "step" => self.timeline.step_at(position).map_or(-1, |id| self.index_of(id.into())),
            "phases" => &marks().map(|mark| mark.phase as u8).collect::<PackedByteArray>(),
            "ages" => &marks().map(|mark| self.moment.time - mark.since).collect::<PackedFloat64Array>(),
            "findings" => &findings.collect::<PackedByteArray>(),
        }
    }

    /// Where the node with that number is among `get_nodes`, or -1.
    #[func]
    fn index_of(&self, id: i64) -> i32 {
        self.indices.get(id as usize).copied().unwrap_or(-1)
    }

    /// The tree at the last seek, as the graph takes it.
    #[func]
    fn get_nodes(&self) -> Array<VarDictionary> {
        let nodes = self
            .order
            .iter()
            .map(|id| self.moment.outline.node(*id))
            .map(|node| {
                let mut shown = vdict! {
                    "parent" => node.parent.map_or(-1, |id| self.index_of(id.into())),
                    "kind" => node.kind.as_str(),
                    "category" => node.category.as_str(),
                    "name" => node.name.as_deref().unwrap_or_default(),
                    "label" => node.label.as_str(),
                    "title" => node.title(),
                    "path" => &*node.path,
                    "line" => node.line,
                    "place" => node.place(),
                };
                if node.is_transition() {
                    shown.set("state", node.title());
                    shown.set("conditions", node.label.as_str());
                    shown.set("title", format!("To {} {}", node.title(), node.label));
                }
                shown
            });
        nodes.collect()
    }

    /// The blackboard at the last seek.
    #[func]
    fn get_keys(&self) -> Array<VarDictionary> {
        let keys = self
            .moment
            .keys
            .iter()
            .zip(0..)
            .map(|(key, index): (_, i64)| {
                vdict! {
                    "index" => index,
                    "name" => &*key.name,
                    "type" => &*key.value_type,
                    "is_private" => key.is_private,
                    "value" => &*key.value,
                    "age" => key.changed_at.map_or(f64::INFINITY, |time| self.moment.time - time),
                }
            });
        keys.collect()
    }

    /// Why the node at `index` ran or did not, at the last seek.
    #[func]
    fn explain(&self, index: i64) -> String {
        self.order
            .get(index as usize)
            .map(|id| self.moment.explain(*id))
            .unwrap_or_default()
    }

    /// The last `most` switches up to `position`, oldest first, and then up to `later` more.
    #[func]
    fn get_switches(&self, position: i64, most: i64, later: i64) -> Array<VarDictionary> {
        let switches = self.timeline.switches();
        let middle = switches.partition_point(|(after, ..)| *after as i64 <= position);
        let end = middle
            .saturating_add(later.max(0) as usize)
            .min(switches.len());
        let listed = switches
            .range(middle.saturating_sub(most.max(0) as usize)..end)
            .map(|(after, time, switch)| {
                vdict! {
                    "position" => *after as i64,
                    "time" => *time,
                    "node" => switch.node,
                    "phase" => switch.phase as u8,
                    "what" => switch.what.as_str(),
                    "why" => switch.why.as_str(),
                }
            });
        listed.collect()
    }

    /// The bars of a lane between two times. Of those that end within `grain` seconds of each
    /// other, only one is given.
    #[func]
    fn get_bars(&self, lane: i64, from: f64, to: f64, grain: f64) -> Array<VarDictionary> {
        let mut covered = f64::NEG_INFINITY;
        let bars = self.timeline.bars((lane as usize).min(LANES - 1), from, to);
        let seen = bars.filter(|bar| {
            (bar.to >= covered + grain)
                .then(|| covered = bar.to)
                .is_some()
        });
        seen.map(|bar| vdict! { "title" => &*bar.title, "from" => bar.from, "to" => bar.to })
            .collect()
    }

    /// The times of the aborts and failures between two times, at least `grain` seconds apart.
    #[func]
    fn get_upsets(&self, from: f64, to: f64, grain: f64) -> PackedFloat64Array {
        let mut next = from;
        let upsets = self
            .timeline
            .switches()
            .iter()
            .filter(|(.., switch)| matches!(switch.phase, Phase::Aborted | Phase::Failed));
        upsets
            .map(|(_, time, _)| *time)
            .filter(|time| {
                (next..=to)
                    .contains(time)
                    .then(|| next = time + grain)
                    .is_some()
            })
            .collect()
    }
}
