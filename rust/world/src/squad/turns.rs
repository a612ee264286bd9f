//! Taking turns to attack.

use serde::{Deserialize, Serialize};

/// Seconds for which one who has stopped asking keeps its place in the queue.
const PATIENCE: f32 = 0.75;
/// Seconds after which a turn that was never ended lapses.
const LONGEST_TURN: f32 = 15.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Claim {
    member: u64,
    target: Option<u64>,
    is_granted: bool,
    /// Seconds until it lapses.
    left: f32,
}

/// Who is attacking each target, and who waits to, in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AttackTurns(Vec<Claim>);

impl AttackTurns {
    /// Whether `member` gets one of the `turns` that there are at `target`. If not, it joins the queue.
    pub fn ask(&mut self, member: u64, target: Option<u64>, turns: usize) -> bool {
        self.0
            .retain(|claim| claim.member != member || claim.target == target);
        let place = self.0.iter().position(|claim| claim.member == member);
        let place = place.unwrap_or_else(|| {
            self.0.push(Claim {
                member,
                target,
                is_granted: false,
                left: 0.0,
            });
            self.0.len() - 1
        });
        let is_ahead = |&(index, other): &(usize, &Claim)| {
            index != place && other.target == target && (other.is_granted || index < place)
        };
        let ahead = self.0.iter().enumerate().filter(is_ahead).count();
        let claim = &mut self.0[place];
        claim.is_granted |= ahead < turns;
        claim.left = if claim.is_granted {
            LONGEST_TURN
        } else {
            PATIENCE
        };
        claim.is_granted
    }

    /// Ends the turn of `member`, if it has one.
    pub fn end(&mut self, member: u64) {
        self.0
            .retain(|claim| claim.member != member || !claim.is_granted);
    }

    /// Lets `seconds` pass.
    pub fn advance(&mut self, seconds: f32) {
        self.0.retain_mut(|claim| {
            claim.left -= seconds;
            claim.left > 0.0
        });
    }

    /// Gives each member and target a new id, for saving and loading, and drops members that get none.
    pub fn rename(&mut self, mut new_id: impl FnMut(u64) -> Option<u64>) {
        self.0.retain_mut(|claim| {
            claim.target = claim.target.and_then(&mut new_id);
            new_id(claim.member).map(|id| claim.member = id).is_some()
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_go_round_whoever_asks_first() {
        let (mut turns, mut order) = (AttackTurns::default(), Vec::new());
        for _ in 0..6 {
            let granted: Vec<_> = (0..3)
                .filter(|&member| turns.ask(member, Some(9), 1))
                .collect();
            turns.end(granted[0]);
            order.extend(granted);
        }
        assert_eq!(order, [0, 1, 2, 0, 1, 2]);
    }

    #[test]
    fn each_target_has_its_own_turns_and_one_who_has_left_holds_nobody_up() {
        let mut turns = AttackTurns::default();
        assert!(turns.ask(0, Some(9), 1) && turns.ask(1, Some(8), 1) && !turns.ask(2, Some(9), 1));
        turns.end(0);
        assert!(!turns.ask(3, Some(9), 1));
        turns.advance(PATIENCE);
        assert!(turns.ask(3, Some(9), 1));
    }
}
