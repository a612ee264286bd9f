//! The gaps that part two rooms. The narrowest are judged first, and are walls to the rest.

use glam::{IVec2, Vec3Swizzles};

use super::columns::CELL;
use super::gaps::{self, Gap};
use super::ground::{Ground, NONE};
use super::probe::{Evidence, Probe};
use crate::rooms::{DoorKind, Doorway, RoomGraph};

pub(super) struct Cut {
    pub doorway: Doorway,
    pub evidence: Evidence,
    pub squares: Vec<usize>,
}

pub(super) struct Cuts {
    pub all: Vec<Cut>,
    /// For each square, the cut that it is in.
    pub of_square: Vec<u32>,
}

pub(super) fn find(ground: &Ground, marked: &RoomGraph) -> Cuts {
    let mut cuts = Cuts {
        all: Vec::new(),
        of_square: vec![NONE; ground.squares.len()],
    };
    for door in marked
        .doors()
        .iter()
        .filter(|door| door.kind == DoorKind::Placed)
    {
        cuts.add(ground, door.doorway, Evidence::Marked);
    }
    let gaps = gaps::find(ground);
    cuts.judge(ground, &gaps, |probe| probe.as_doorway());
    // In a building whose doors have lintels, the way round the end of a wall is not one.
    let count = |evidence| {
        cuts.all
            .iter()
            .filter(|cut| cut.evidence == evidence)
            .count()
    };
    if count(Evidence::Lintel) + count(Evidence::Marked)
        > count(Evidence::Corner) + count(Evidence::Bare)
    {
        cuts.of_square.fill(NONE);
        for cut in std::mem::take(&mut cuts.all)
            .into_iter()
            .filter(|cut| cut.evidence != Evidence::Corner)
        {
            cuts.add(ground, cut.doorway, cut.evidence);
        }
    }
    cuts.judge(ground, &gaps, |probe| probe.as_mouth());
    cuts
}

impl Cuts {
    fn judge(
        &mut self,
        ground: &Ground,
        gaps: &[Gap],
        judge: fn(&Probe) -> Option<(Doorway, Evidence)>,
    ) {
        for gap in gaps {
            if let Some((doorway, evidence)) =
                Probe::new(ground, &self.of_square, gap).and_then(|probe| judge(&probe))
            {
                self.add(ground, doorway, evidence);
            }
        }
    }

    fn add(&mut self, ground: &Ground, doorway: Doorway, evidence: Evidence) {
        let (mut squares, across) = (Vec::new(), doorway.across().xz());
        // A door that is marked may be narrower than its opening.
        let reach = doorway.width / 2.0
            + if evidence == Evidence::Marked {
                0.6
            } else {
                0.3
            };
        let level = doorway.centre.y + 1.2;
        for way in [across, -across] {
            let mut last = ground.columns.at(doorway.centre.xz());
            for step in 0..=(reach / CELL * 2.0) as u32 {
                let at = ground
                    .columns
                    .at(doorway.centre.xz() + way * step as f32 * CELL / 2.0);
                let between = [at, IVec2::new(at.x, last.y)];
                squares.extend(
                    between
                        .into_iter()
                        .filter_map(|at| ground.square_at(at, doorway.centre.y)),
                );
                if ground.columns.is_solid(at, level) && step as f32 * CELL > doorway.width {
                    break;
                }
                last = at;
            }
        }
        squares.sort_unstable();
        squares.dedup();
        squares.retain(|square| self.of_square[*square] == NONE);
        squares
            .iter()
            .for_each(|square| self.of_square[*square] = self.all.len() as u32);
        self.all.push(Cut {
            doorway,
            evidence,
            squares,
        });
    }
}
