use std::cmp::Ordering;

use smallvec::SmallVec;

use super::Expr;
use super::Operator::{self, *};
use crate::blackboard::{Memory, Slot, Units, Value};
use crate::host::Host;

/// The longest string that `+` makes, in bytes, so that a loop cannot double one for ever.
const MAX_JOINED_BYTES: usize = 1 << 20;

/// Evaluates expressions, and notes whether an answer could change with no key changing.
pub(crate) struct Reader<'a, 'h> {
    memory: &'a dyn Memory,
    host: Option<&'a mut (dyn Host + 'h)>,
    pub(crate) must_poll: bool,
    /// A member that could not be read.
    pub(crate) problem: Option<String>,
}

impl<'a, 'h> Reader<'a, 'h> {
    /// Without a host, an answer means nothing once `must_poll` is set.
    #[inline]
    pub(crate) fn new(memory: &'a dyn Memory, host: Option<&'a mut (dyn Host + 'h)>) -> Self {
        Self {
            memory,
            host,
            must_poll: false,
            problem: None,
        }
    }

    pub(super) fn host(&mut self) -> Option<&mut (dyn Host + 'h)> {
        self.must_poll = true;
        self.host.as_deref_mut()
    }

    /// The agent's level has one scale for good, so asking the host for it keeps nobody awake.
    fn pixels_per_metre(&mut self) -> Option<f32> {
        self.must_poll |= self.host.is_none();
        self.host.as_deref_mut()?.pixels_per_metre()
    }

    /// Converts a `length` that is in those `units`.
    pub(crate) fn in_metres(&mut self, length: Value, units: Units) -> Value {
        let scale = (units == Units::Scene).then(|| self.pixels_per_metre());
        match length.as_number().zip(scale.flatten()) {
            Some((pixels, scale)) => Value::Float(pixels / f64::from(scale)),
            None => length,
        }
    }

    /// How far it is between two nodes or positions, in those `units`.
    pub(super) fn distance(&mut self, ends: &[Value], units: Units) -> Option<Value> {
        let mut scale = None;
        let mut point = |end: &Value| {
            let Value::Node(node) = *end else {
                return end.as_point();
            };
            let host = self.host()?;
            let own = host.pixels_per_metre_at(node);
            scale = scale.or(own);
            Some(host.position_of(node)? * own.unwrap_or(1.0))
        };
        let distance = point(&ends[0])?.distance(point(&ends[1])?);
        let divisor = match units {
            Units::Scene => None,
            Units::Metres => scale.or_else(|| self.pixels_per_metre()),
        };
        Some((distance / divisor.unwrap_or(1.0)).into())
    }

    #[inline]
    pub(crate) fn slot(&mut self, slot: Slot) -> Value {
        self.living(self.memory.read(slot))
    }

    /// `value`, unless it is a node that has been freed.
    #[inline]
    pub(super) fn living(&mut self, value: Value) -> Value {
        match value {
            Value::Node(node) if !self.host().is_some_and(|host| host.is_alive(node)) => {
                Value::Unset
            }
            shared @ Value::Opaque(_) => {
                // Scripts change arrays in place, without writing the key.
                self.must_poll = true;
                shared
            }
            other => other,
        }
    }

    pub(crate) fn holds(&mut self, expr: &Expr) -> bool {
        match expr {
            Expr::Not(inner) => !self.holds(inner),
            Expr::Binary(And, operands) => self.holds(&operands.0) && self.holds(&operands.1),
            Expr::Binary(Or, operands) => self.holds(&operands.0) || self.holds(&operands.1),
            Expr::Binary(
                operator @ (Equal | NotEqual | Less | AtMost | Greater | AtLeast),
                operands,
            ) => {
                let left = self.value(&operands.0);
                match &operands.1 {
                    Expr::Constant(right) => compare(*operator, &left, right),
                    right => compare(*operator, &left, &self.value(right)),
                }
            }
            other => matches!(self.value(other), Value::Bool(true)),
        }
    }

    #[inline]
    pub(crate) fn value(&mut self, expr: &Expr) -> Value {
        match expr {
            Expr::Key(slot) => self.slot(*slot),
            Expr::Constant(value) => value.clone(),
            compound => self.compute(compound),
        }
    }

    fn compute(&mut self, expr: &Expr) -> Value {
        let result = match expr {
            Expr::Binary(
                operator @ (Add | Subtract | Multiply | Divide | Remainder | Power),
                operands,
            ) => calculate(
                *operator,
                &self.value(&operands.0),
                &self.value(&operands.1),
            ),
            Expr::Metres(slot, units) => {
                let length = self.slot(*slot);
                let units = self.memory.callers_units(*slot).unwrap_or(*units);
                Some(self.in_metres(length, units))
            }
            Expr::Member(member) => {
                let owner = self.value(&member.0);
                self.member(owner, &member.1)
            }
            Expr::Call(function, arguments) => {
                let values: SmallVec<[Value; 3]> = arguments
                    .iter()
                    .map(|argument| self.value(argument))
                    .collect();
                (function.call)(&values, self)
            }
            logical => Some(self.holds(logical).into()),
        };
        result
            .filter(|value| !value.as_number().is_some_and(f64::is_nan))
            .unwrap_or_default()
    }
}

#[inline]
fn compare(operator: Operator, left: &Value, right: &Value) -> bool {
    let order = match (left, right) {
        (Value::Int(left), Value::Int(right)) => Some(left.cmp(right)),
        (Value::Int(_) | Value::Float(_), Value::Int(_) | Value::Float(_)) => {
            left.as_number().partial_cmp(&right.as_number())
        }
        (Value::Unset, _) | (_, Value::Unset) => None,
        _ => {
            return matches!(
                (operator, are_equal(left, right)),
                (Equal, true) | (NotEqual, false)
            );
        }
    };
    order.is_some_and(match operator {
        Equal => Ordering::is_eq,
        NotEqual => Ordering::is_ne,
        Less => Ordering::is_lt,
        AtMost => Ordering::is_le,
        Greater => Ordering::is_gt,
        _ => Ordering::is_ge,
    })
}

fn are_equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Vector2(left), Value::Vector2(right)) => left == right,
        (Value::Vector3(left), Value::Vector3(right)) => left == right,
        (Value::Color(left), Value::Color(right)) => left == right,
        _ => left == right || left.clone().into_plain() == right.clone().into_plain(),
    }
}

/// `None` for an unset operand, an overflow, or types that do not go together.
fn calculate(operator: Operator, left: &Value, right: &Value) -> Option<Value> {
    Some(match (operator, left, right) {
        (Add, Value::Int(a), Value::Int(b)) => a.checked_add(*b)?.into(),
        (Subtract, Value::Int(a), Value::Int(b)) => a.checked_sub(*b)?.into(),
        (Multiply, Value::Int(a), Value::Int(b)) => a.checked_mul(*b)?.into(),
        (Remainder, Value::Int(a), Value::Int(b)) => a.checked_rem(*b)?.into(),
        (Power, Value::Int(a), Value::Int(b @ 0..)) => a.checked_pow((*b).try_into().ok()?)?.into(),
        (Add, Value::String(a), Value::String(b)) if a.len() + b.len() <= MAX_JOINED_BYTES => {
            format!("{a}{b}").as_str().into()
        }
        (_, Value::Int(_) | Value::Float(_), Value::Int(_) | Value::Float(_)) => {
            of_numbers(operator, left.as_number()?, right.as_number()?).into()
        }
        (Multiply, Value::Int(_) | Value::Float(_), _) => return calculate(operator, right, left),
        (Add | Subtract | Multiply | Divide, ..) => {
            let mut parts = left.components()?;
            let others = match operator {
                Add | Subtract => right
                    .components()
                    .filter(|_| left.value_type() == right.value_type())?,
                _ => [right.as_number()?; 4].into(),
            };
            for (part, other) in parts.iter_mut().zip(others) {
                *part = of_numbers(operator, *part, other);
            }
            left.value_type()?.compose(&parts)?
        }
        _ => return None,
    })
}

fn of_numbers(operator: Operator, a: f64, b: f64) -> f64 {
    match operator {
        Add => a + b,
        Subtract => a - b,
        Multiply => a * b,
        Divide => a / b,
        Power => a.powf(b),
        _ => a % b,
    }
}
