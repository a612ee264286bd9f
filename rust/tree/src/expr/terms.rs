//! A test taken apart, to say why it gave its answer.

use super::Operator::{self, *};
use super::{Expr, Reader};
use crate::blackboard::{Layout, Value};

/// A part of a test that has no `and`, `or` or `not` at its top.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// What it is about, such as `alert` or `health < 0.2`.
    pub subject: String,
    /// "true", "false", "set" or "unset".
    pub state: &'static str,
    /// The text and value of each operand that is not a literal.
    pub operands: Vec<(String, Value)>,
    /// Whether the test's answer rests on it.
    pub is_decisive: bool,
}

/// Every term of `expr`, in the order written.
pub(crate) fn terms(expr: &Expr, layout: &Layout, reader: &mut Reader<'_, '_>) -> Vec<Term> {
    let mut found = Vec::new();
    gather(expr, layout, reader, &mut found);
    found
}

/// Gives whether `expr` holds.
fn gather(
    expr: &Expr,
    layout: &Layout,
    reader: &mut Reader<'_, '_>,
    found: &mut Vec<Term>,
) -> bool {
    match expr {
        Expr::Not(inner) => !gather(inner, layout, reader, found),
        Expr::Binary(operator @ (And | Or), operands) => {
            let start = found.len();
            let left = gather(&operands.0, layout, reader, found);
            let middle = found.len();
            let right = gather(&operands.1, layout, reader, found);
            let answer = if *operator == And {
                left && right
            } else {
                left || right
            };
            let (of_left, of_right) = found[start..].split_at_mut(middle - start);
            for (side, holds) in [(of_left, left), (of_right, right)] {
                side.iter_mut()
                    .for_each(|term| term.is_decisive &= holds == answer);
            }
            answer
        }
        _ => {
            let holds = reader.holds(expr);
            found.push(term(expr, holds, layout, reader));
            holds
        }
    }
}

fn term(expr: &Expr, holds: bool, layout: &Layout, reader: &mut Reader<'_, '_>) -> Term {
    let truth = if holds { "true" } else { "false" };
    let (subject, state, operands) = match expr {
        Expr::Call(function, arguments) if function.name == "is_set" && arguments.len() == 1 => {
            (&arguments[0], if holds { "set" } else { "unset" }, vec![])
        }
        Expr::Binary(_, operands) => (expr, truth, vec![&operands.0, &operands.1]),
        _ if reader.value(expr).is_set() => (expr, truth, vec![]),
        _ => (expr, "unset", vec![]),
    };
    Term {
        subject: write(subject, layout, 0),
        state,
        operands: operands
            .into_iter()
            .filter(|operand| !is_literal(operand))
            .map(|operand| (write(operand, layout, 0), reader.value(operand)))
            .collect(),
        is_decisive: true,
    }
}

fn is_literal(expr: &Expr) -> bool {
    match expr {
        Expr::Constant(_) => true,
        Expr::Binary(_, operands) => is_literal(&operands.0) && is_literal(&operands.1),
        _ => false,
    }
}

/// Names keys as the blackboard does, which a subtree's own text may not.
/// It is bracketed if it binds less tightly than `least`.
fn write(expr: &Expr, layout: &Layout, least: u8) -> String {
    let (text, strength) = match expr {
        Expr::Constant(Value::Float(number)) => return number.to_string(),
        Expr::Constant(value) => return value.to_string(),
        Expr::Key(slot) => return layout.info(*slot).key.to_string(),
        Expr::Metres(slot, _) => return format!("metres({})", layout.info(*slot).key),
        Expr::Member(member) => {
            return format!("{}.{}", write(&member.0, layout, u8::MAX), member.1);
        }
        Expr::Call(function, arguments) => {
            let arguments: Vec<_> = arguments.iter().map(|one| write(one, layout, 0)).collect();
            return format!("{}({})", function.name, arguments.join(", "));
        }
        // This is how the parser spells a minus sign.
        Expr::Binary(Multiply, operands)
            if matches!(operands.0, Expr::Constant(Value::Int(-1))) =>
        {
            return format!("-{}", write(&operands.1, layout, u8::MAX));
        }
        Expr::Not(inner) => (format!("not {}", write(inner, layout, 3)), 3),
        Expr::Binary(operator, operands) => {
            let (symbol, strength) = spelling(*operator);
            let left = write(&operands.0, layout, strength);
            let right = write(&operands.1, layout, strength + 1);
            (format!("{left} {symbol} {right}"), strength)
        }
    };
    if strength < least {
        format!("({text})")
    } else {
        text
    }
}

fn spelling(operator: Operator) -> (&'static str, u8) {
    match operator {
        Or => ("or", 1),
        And => ("and", 2),
        Equal => ("==", 4),
        NotEqual => ("!=", 4),
        Less => ("<", 4),
        AtMost => ("<=", 4),
        Greater => (">", 4),
        AtLeast => (">=", 4),
        Add => ("+", 5),
        Subtract => ("-", 5),
        Multiply => ("*", 6),
        Divide => ("/", 6),
        Remainder => ("%", 6),
        Power => ("**", 8),
    }
}
