use super::*;
use crate::testing::{TestAgent, problems};

const KEYS: &str = r#""n": Int(7), "x": Float(0.5), "gone": Int, "flag": Bool, "größe": Int(2), "two words": Int(3), "list": Array([1, 2]), "at": Vector3(1, 2, 3), "cell": Vector2i(4, -5), "tint": Color(1, 0.5, 0), "stats": Dictionary({"hp": 9, "home": (1, 2)}), "foe": Node, "out": Any"#;

fn evaluate(text: &str) -> String {
    let mut agent = TestAgent::new(KEYS, &format!("Set(key: \"out\", to: {text:?})"));
    agent.step(0.1);
    agent.get("out").to_string()
}

#[test]
fn results() {
    for (text, expected) in [
        ("1 + 2 * 3 - -n", "14"),
        ("(1 + 2) * x", "1.5"),
        ("n / 2", "3.5"),
        ("n % 4", "3"),
        ("9007199254740993 > 9007199254740992", "true"),
        ("n == 7.0 and not x > 1 or false", "true"),
        ("größe + `two words`", "5"),
        ("'a' + 'b' == 'ab'", "true"),
        ("len(list) + floor(-x) + abs(-2) + min(n, 1)", "4"),
        ("clamp(n, 0, 1.5)", "1.5"),
        ("distance(Vector3(0, 3, 0), 2 * Vector3(2, 0, 0))", "5.0"),
        ("1e-1 + .4", "0.5"),
        ("-n ** 2 + 2 ** 3 ** 2", "15"),
        ("4 ** x + 2 ** -1", "2.5"),
        ("div(n, 2) + div(-n, 2) + div(7.9, 2)", "3"),
        ("-at.y + (at * 2).z + tint.g + tint.a", "5.5"),
        ("cell.y + stats.hp", "4"),
        ("stats.home.y", "2.0"),
        ("2 * cell - Vector2i(1.9, 0)", "Vector2i(7, -10)"),
        ("Vector3i(1, 2, n) == Vector3i(1, 2, 7)", "true"),
        ("tint * x + Color(0, 0, 1, 0)", "Color(0.5, 0.25, 1.0, 0.5)"),
    ] {
        assert_eq!(evaluate(text), expected, "{text}");
    }
}

#[test]
fn an_unset_operand_makes_a_comparison_false_and_arithmetic_unset() {
    for text in [
        "gone == 1",
        "gone != 1",
        "gone < 1",
        "gone + 1 >= 1",
        "is_set(gone)",
        "flag or false",
    ] {
        assert_eq!(evaluate(text), "false", "{text}");
    }
    assert_eq!(evaluate("not flag"), "true");
    for text in [
        "gone + 1",
        "n % 0",
        "0 / 0",
        "div(n, 0)",
        "n ** 99",
        "stats.mana",
        "foe.health",
        "cell * 9999999999",
        "9223372036854775807 + n",
    ] {
        assert_eq!(evaluate(text), "unset", "{text}");
    }
}

#[test]
fn mistakes_say_what_to_do() {
    for (text, advice) in [
        ("flag && flag", "write `and`"),
        ("n = 1", "write `==`"),
        ("1 < n < 9", "do not chain"),
        ("flga", "did you mean `flag`?"),
        ("isset(n)", "did you mean `is_set`?"),
        ("is_set('n')", "write `is_set(key)`"),
        ("n + flag > 1", "`+` cannot combine Int with Bool"),
        ("n", "must be true or false"),
        ("n ^ 2 > 1", "write `**`"),
        ("n // 2 > 1", "write `div(a, b)`"),
        ("at.w > 1", "it has x, y, z"),
        ("n.x > 1", "Int has no members"),
        ("at.length() > 1", "call no methods"),
        ("cell + at == at", "cannot combine Vector2i with Vector3"),
        ("(n > 1", "`)` should be"),
        ("", "a value should be"),
        (&"(".repeat(500), "nested deeper"),
        (&"1 + ".repeat(5000), "longer than the limit"),
    ] {
        let found = problems(KEYS, &format!("Check(when: {text:?})"));
        assert!(found[0].contains(advice), "{text}: {found:?}");
    }
}

#[test]
fn mentions_leave_out_functions_and_strings() {
    let names: Vec<_> = key_mentions("is_set(a.x) and `b c` == 'd'")
        .into_iter()
        .map(|(_, name)| name)
        .collect();
    assert_eq!(names, ["a", "b c"]);
}
