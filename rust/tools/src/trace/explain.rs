//! Why a node is running, or is not.

use super::{Mark, Moment, Phase, Verdict, clock};

impl Moment {
    /// Says what stands between the node `id` and running, then how its last run ended.
    pub fn explain(&self, id: u32) -> String {
        let Some(mark) = self.marks.get(id as usize) else {
            return String::new();
        };
        if self.outline.node(id).is_transition() {
            return match &mark.ending {
                Some(why) => format!("It fired at {}: {}.", clock(mark.since), why.text),
                None => "It has not fired since recording began.".to_owned(),
            };
        }
        if let Some(way) = self
            .way_into(id)
            .and_then(|way| self.marks[way as usize].ending.as_ref())
        {
            return format!("{} It was entered as {}.", self.last_run(mark), way.text);
        }
        let is_news = mark.since == self.time && mark.phase != Phase::Unvisited;
        let obstacle = (mark.phase != Phase::Running && !is_news).then(|| self.obstacle(id));
        match obstacle.flatten() {
            Some(obstacle) if mark.phase == Phase::Unvisited => obstacle,
            Some(obstacle) => format!("{obstacle} {}", self.last_run(mark)),
            None => self.last_run(mark),
        }
    }

    /// The transition that led to the state `id`, if that is running.
    pub fn way_into(&self, id: u32) -> Option<u32> {
        let (outline, state) = (&self.outline, self.outline.node(id));
        let machine = state
            .parent
            .filter(|_| state.is_state() && self.is_running(id))?;
        let owners = outline.children(machine).chain([machine]);
        owners
            .flat_map(|owner| outline.transitions(owner))
            .find(|&way| {
                let mark = &self.marks[way as usize];
                outline.node(way).name == state.name
                    && mark.phase == Phase::Succeeded
                    && mark.since == self.marks[id as usize].since
            })
    }

    fn last_run(&self, mark: &Mark) -> String {
        let why = mark
            .ending
            .as_ref()
            .map_or(String::new(), |reason| format!(": {}", reason.text));
        let ended = |how| format!("It {how} at {}{why}.", clock(mark.since));
        match mark.phase {
            Phase::Unvisited => "It has not run since recording began.".to_owned(),
            Phase::Running => {
                let held = if mark.is_held {
                    ", and cannot be interrupted"
                } else {
                    ""
                };
                format!(
                    "It has been running for {:.1} s{held}.",
                    self.time - mark.since
                )
            }
            Phase::Succeeded => ended("succeeded"),
            Phase::Failed => ended("failed"),
            Phase::Aborted => ended("was aborted"),
        }
    }

    /// The nearest thing that keeps the tree from the node: a refusal, or a rival that runs instead.
    fn obstacle(&self, id: u32) -> Option<String> {
        let outline = &self.outline;
        let mut top = id;
        for node in outline
            .lineage(id)
            .take_while(|node| !self.is_running(*node))
        {
            match &self.marks[node as usize].look {
                Some(Verdict { passes, reason }) if node == id => {
                    let found = if *passes { "Holds" } else { "Blocked" };
                    return Some(format!("{found}: {}.", reason.text));
                }
                Some(Verdict {
                    passes: false,
                    reason,
                }) => return Some(format!("Not reached: {}.", reason.text)),
                _ => top = node,
            }
        }
        let parent = outline.node(top).parent?;
        let rival = outline
            .children(parent)
            .find(|child| self.is_running(*child))?;
        let title = outline.branch_title(rival);
        if outline.node(rival).is_state() {
            return Some(format!("Not reached: the machine is in {title}."));
        }
        if rival < top {
            return Some(format!("Not reached: {title} comes first, and is running."));
        }
        let is_held = |node: u32| {
            self.marks[node as usize].is_held && outline.lineage(node).any(|above| above == rival)
        };
        if let Some(held) = self.running().find(|node| is_held(*node)) {
            return Some(format!(
                "Not looked at: {} cannot be interrupted.",
                outline.branch_title(held)
            ));
        }
        let ending = self.marks[top as usize]
            .ending
            .as_ref()
            .filter(|_| top != id)?;
        Some(format!("Not reached: {}.", ending.text))
    }
}
