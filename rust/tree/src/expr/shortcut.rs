//! The commonest conditions, answered without the interpreter.

use super::{Expr, Operator};
use crate::blackboard::{Memory, Scalar, Slot};

/// A condition on one key.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shortcut {
    /// `key`, or `not key`.
    Flag { slot: Slot, is_negated: bool },
    /// `key < number` or the like, as the floats for which it holds.
    Range { slot: Slot, low: f64, high: f64 },
}

impl Shortcut {
    pub(crate) fn of(expr: &Expr) -> Option<Self> {
        match expr {
            Expr::Key(slot) => Some(Self::Flag {
                slot: *slot,
                is_negated: false,
            }),
            Expr::Not(inner) => match **inner {
                Expr::Key(slot) => Some(Self::Flag {
                    slot,
                    is_negated: true,
                }),
                _ => None,
            },
            Expr::Binary(operator, operands) => {
                let (Expr::Key(slot), Expr::Constant(limit)) = &**operands else {
                    return None;
                };
                let limit = limit.as_number()?;
                let (low, high) = match operator {
                    Operator::Less => (f64::NEG_INFINITY, limit.next_down()),
                    Operator::AtMost => (f64::NEG_INFINITY, limit),
                    Operator::Greater => (limit.next_up(), f64::INFINITY),
                    Operator::AtLeast => (limit, f64::INFINITY),
                    _ => return None,
                };
                Some(Self::Range {
                    slot: *slot,
                    low,
                    high,
                })
            }
            _ => None,
        }
    }

    /// `None` if the key holds something that the interpreter must see to.
    #[inline]
    pub(crate) fn answer<M: Memory + ?Sized>(self, memory: &M) -> Option<bool> {
        match self {
            Self::Flag { slot, is_negated } => match memory.peek(slot) {
                Scalar::Bool(truth) => Some(truth != is_negated),
                _ => None,
            },
            Self::Range { slot, low, high } => match memory.peek(slot) {
                Scalar::Float(number) => Some((low..=high).contains(&number)),
                _ => None,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::runtime::Status;
    use crate::testing::TestAgent;

    #[test]
    fn ranges_agree_with_the_interpreter_at_their_edges() {
        for operator in ["<", "<=", ">", ">="] {
            for value in [
                0.5f64.next_down(),
                0.5,
                0.5f64.next_up(),
                f64::NAN,
                f64::INFINITY,
                f64::NEG_INFINITY,
            ] {
                let [short, long] = ["0.5", "(0.5 + 0)"].map(|limit| {
                    let mut agent = TestAgent::new(
                        r#""x": Float"#,
                        &format!(r#"Check(when: "x {operator} {limit}")"#),
                    );
                    agent.set("x", value).step(1.0);
                    agent.status == Status::Success
                });
                assert_eq!(short, long, "{value} {operator} 0.5");
            }
        }
    }
}
