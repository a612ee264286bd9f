use super::{Folder, tres};
use crate::import::Import;

fn imported(parts: &str) -> Import {
    Folder::default()
        .with("a.tres", tres("", parts))
        .import("a.tres")
}

const WAITS: &str = "one; BTWait\ntwo; BTWait; duration = 2.0; metadata/_weight_ = 3.0";

#[test]
fn composites_with_their_defaults_and_settings() {
    for (task, expected) in [
        ("BTSequence", "Sequence(children"),
        ("BTSelector", "Selector(children"),
        ("BTRandomSequence", "RandomSequence(children"),
        ("BTRandomSelector", "RandomSelector(children"),
        (
            "BTDynamicSequence",
            "ReactiveSequence(rerun: true, children",
        ),
        ("BTDynamicSelector", "ReactiveSelector(children"),
        ("BTParallel", "Parallel(policy: Race, children"),
        (
            "BTParallel; num_successes_required = 2; repeat = true",
            "Parallel(successes: 2, failures: 1, repeat: true,",
        ),
        (
            "BTProbabilitySelector",
            "WeightedSelector(children: [Wait(seconds: 1.0), Scored(score: 3.0,",
        ),
        (
            "BTProbabilitySelector; abort_on_failure = true",
            "WeightedSelector(stop_on_failure: true,",
        ),
    ] {
        imported(&format!("{WAITS}\nroot; {task}; children = [@one, @two]"))
            .has(&format!("root: {expected}"));
    }
}

#[test]
fn decorators_with_their_defaults_and_settings() {
    for (task, expected) in [
        ("BTAlwaysFail", "AlwaysFail("),
        ("BTAlwaysSucceed", "AlwaysSucceed("),
        ("BTInvert", "Invert("),
        ("BTCooldown", "Cooldown(seconds: 10.0, after: Success,"),
        (
            "BTCooldown; trigger_on_failure = true",
            "Cooldown(seconds: 10.0,",
        ),
        (
            "BTCooldown; start_cooled = true",
            "Float(10.0)}, root: Cooldown(seconds: 10.0, after: Success, key: 'cooldown end',",
        ),
        ("BTDelay", "Delay(seconds: 1.0,"),
        ("BTTimeLimit", "Timeout(seconds: 5.0, inclusive: true,"),
        ("BTProbability", "Chance(probability: 0.5,"),
        ("BTRunLimit", "RunLimit(times: 1, counts: Successes,"),
        (
            "BTRunLimit; count_policy = 2",
            "RunLimit(times: 1, counts: Results,",
        ),
        ("BTRepeat", "Repeat(times: 1, lap_per_tick: true,"),
        ("BTRepeat; forever = true", "Repeat(lap_per_tick: true,"),
        (
            "BTRepeat; times = 3; abort_on_failure = true",
            "Invert(child: Repeat(times: 3, until: Failure, lap_per_tick: true,",
        ),
        (
            "BTRepeatUntilFailure",
            "Repeat(until: Failure, lap_per_tick: true,",
        ),
        (
            "BTRepeatUntilSuccess",
            "Repeat(until: Success, lap_per_tick: true,",
        ),
        (
            r#"BTForEach; array_var = &"all"; save_var = &"each""#,
            "ForEach(items: Var('all'), key: 'each', lap_per_tick: true,",
        ),
    ] {
        imported(&format!("{WAITS}\nroot; {task}; children = [@one]"))
            .has(&format!("{expected} child: Wait"));
    }
}

#[test]
fn leaves_with_their_defaults_and_settings() {
    let parts = r#"plan; BlackboardPlan; var/n/type = 2; var/x/type = 3; var/x/value = 1.5; var/foe/type = 24
        two; BBVariant; saved_value = 2; type = 2
        half; BBVariant; saved_value = 0.5; type = 3
        word; BBVariant; saved_value = "it's"; type = 4
        nothing; BBVariant
        blank; BBVariant; value_source = 1
        box; BBVariant; saved_value = Rect2(0, 0, 1, 1); type = 7
        key; BBVariant; value_source = 1; variable = &"x"
        me; BBNode; saved_value = NodePath(".")
        player; BBNode; saved_value = NodePath("Rig/Player")"#;
    for (task, expected) in [
        ("BTFail", "root: Fail()"),
        (
            r#"BTCallMethod; node = @me; method = &"go"; args = [@blank]"#,
            "arguments: [Var('constant value')]",
        ),
        ("BTRandomWait", "RandomWait(min: 1.0, max: 2.0)"),
        (
            "BTWaitTicks",
            "times: 2, lap_per_tick: true, child: Succeed()",
        ),
        (r#"BTConsolePrint; text = "hi""#, "Log(message: 'hi')"),
        (
            r#"BTConsolePrint; text = "%s"; bb_format_parameters = PackedStringArray("n")"#,
            r"print(\'%s\' % [value_1])",
        ),
        (
            r#"BTCheckTrigger; variable = &"go""#,
            "ConsumeTrigger(key: 'go')",
        ),
        (
            r#"BTCheckVar; variable = &"n"; value = @two"#,
            "Check(when: 'n == 2')",
        ),
        (
            r#"BTCheckVar; variable = &"a b"; check_type = 4; value = @key"#,
            "'`a b` >= x'",
        ),
        (
            r#"BTCheckVar; variable = &"foe"; check_type = 5; value = @nothing"#,
            "'is_set(foe)'",
        ),
        (
            r#"BTCheckVar; variable = &"foe"; check_type = 5; value = @two"#,
            "'not (foe == 2)'",
        ),
        (
            r#"BTCheckVar; variable = &"s"; check_type = 1; value = @word"#,
            "Evaluate(expression: 'a < b'",
        ),
        (
            r#"BTSetVar; variable = &"s"; value = @word"#,
            r"Set(key: 's', to: '\'it's\'')",
        ),
        (
            r#"BTSetVar; variable = &"foe"; value = @nothing"#,
            "Erase(key: 'foe')",
        ),
        (
            r#"BTSetVar; variable = &"s"; value = @box"#,
            r"str_to_var(\'Rect2(0, 0, 1, 1)\')",
        ),
        (
            r#"BTSetVar; variable = &"n"; value = @two; operation = 4"#,
            "to: 'div(n, 2)'",
        ),
        (
            r#"BTSetVar; variable = &"x"; value = @two; operation = 6"#,
            "to: 'x ** 2'",
        ),
        (
            r#"BTSetVar; variable = &"n"; value = @half; operation = 3"#,
            "{'n': Any(0),",
        ),
        (
            r#"BTSetVar; variable = &"n"; value = @two; operation = 7"#,
            "'a << b', inputs: {'a': Var('n'), 'b': 2}, into: 'n'",
        ),
        (
            r#"BTCheckAgentProperty; property = &"hp"; check_type = 1; value = @two"#,
            "'agent().hp < 2'",
        ),
        (
            r#"BTSetAgentProperty; property = &"hp"; value = @key"#,
            "SetProperty(property: 'hp', value: Var('x'))",
        ),
        (
            r#"BTSetAgentProperty; property = &"hp"; value = @two; operation = 2"#,
            "self.hp - operand",
        ),
        (
            r#"BTCallMethod; node = @me; method = &"go""#,
            "Call(method: 'go', into: 'unused result')",
        ),
        (
            r#"BTCallMethod; node = @player; method = &"go"; args_include_delta = true; args = Array[BBVariant]([@two]); result_var = &"r""#,
            "'self.go(delta, argument_1)', inputs: {'argument_1': 2}, node: 'Rig/Player', into: 'r'",
        ),
        (
            r#"BTEvaluateExpression; node = @me; expression_string = "f(v)"; input_names = PackedStringArray("v"); input_values = [@key]"#,
            "Evaluate(expression: 'f(v)', inputs: {'v': Var('x')},",
        ),
        (
            r#"BTPlayAnimation; animation_player = @player; animation_name = &"run"; speed = 2.0"#,
            "arguments: ['run', -1.0, 2.0], node: 'Rig/Player')",
        ),
        (
            r#"BTAwaitAnimation; animation_player = @player; animation_name = &"run""#,
            "Wait(seconds: 1.0)",
        ),
        (
            "BTStopAnimation; animation_player = @player",
            "Call(method: 'stop', arguments: [false],",
        ),
        (
            "BTPauseAnimation; animation_player = @player",
            "Call(method: 'pause', node: 'Rig/Player')",
        ),
    ] {
        imported(&format!("{parts}\nroot; {task}")).has(expected);
    }
}

#[test]
fn what_never_ran_is_kept_and_named() {
    imported(
        r#"note; BTComment; custom_name = "First\nsecond"
        off; BTWait; _enabled = false
        bare; BTInvert; children = [@off]
        odd; BTFly; height = 3
        unset; BTCheckVar
        empty; BTSelector; custom_name = "Nothing yet"
        root; BTSelector; children = [@note, @bare, @odd, @unset, @empty]"#,
    )
    .has("// First\n// second")
    .has("Fail(), Wait(disabled: true, seconds: 1.0)")
    .has("Fail(name: 'Nothing yet')")
    .says("a.tres:7: this decorator has no child")
    .says("a.tres:9: `BTFly` is not one of LimboAI's own")
    .says("a.tres:10: `height` has no counterpart")
    .says("a.tres:11: `variable` is not set");
}

#[test]
fn a_plan_gives_keys_their_types_values_nodes_and_bindings() {
    imported(
        r#"plan; BlackboardPlan; var/tint/type = 20; var/tint/value = Color(1, 0, 0, 1); var/ids/type = 30; var/ids/value = PackedInt32Array(1, 2); var/gun/type = 22; var/gun/value = NodePath("Arm/Gun"); var/hp/type = 3; var/hp/value = 9.0; binding/hp = NodePath("Health:now")
        root; BTFail"#,
    )
    .has("{'tint': Color(1, 0, 0, 1), 'ids': Any([1, 2]), 'gun': Any, 'hp': Float}")
    .has("Check(when: 'is_set(gun)'), Call(method: 'get_node', arguments: ['Arm/Gun'], into: 'gun')")
    .says("bind `hp` to `../Health:now`");
}

#[test]
fn a_cooldowns_variable_is_asked_about_before_the_cooldown() {
    imported(
        r#"plan; BlackboardPlan; var/tired/type = 1
        no; BBVariant; saved_value = false; type = 1
        ask; BTCheckVar; variable = &"tired"; value = @no
        reset; BTSetVar; variable = &"tired"; value = @no
        cool; BTCooldown; cooldown_state_var = &"tired"; children = [@reset]
        root; BTSequence; children = [@ask, @cool]"#,
    )
    .has("private: {'tired': Float}, root: Sequence(children: [IsCooledDown(key: 'tired'),")
    .has("key: 'tired', child: Erase(key: 'tired')");
}

#[test]
fn each_use_of_a_subtree_or_a_scope_has_its_own_variables() {
    let inner = r#"plan; BlackboardPlan; var/laps/type = 2; var/laps/value = 1; var/goal/type = 3
        value; BBVariant; value_source = 1; variable = &"outer"
        root; BTSetVar; variable = &"scratch"; value = @value"#;
    let outer = r#"changes; BlackboardPlan; var/laps/type = 2; var/laps/value = 5; mapping/goal = &"home"
        first; BTSubtree; subtree = ExtResource("1"); blackboard_plan = @changes
        second; BTSubtree; subtree = ExtResource("1")
        zero; BBVariant; type = 2
        set; BTSetVar; variable = &"home"; value = @zero
        scope; BTNewScope; children = [@set]
        root; BTSequence; children = [@first, @second, @scope]"#;
    let link = r#"[ext_resource type="BehaviorTree" path="res://parts/b.tres" id="1"]"#;
    let folder = Folder::default()
        .with("a.tres", tres(link, outer))
        .with("parts/b.tres", tres("", inner));
    let made = folder.import("a.tres");
    assert_eq!(
        made.paths(),
        [
            "res://parts/b.bt.ron",
            "res://a_scope.bt.ron",
            "res://a.bt.ron"
        ]
    );
    made.has("'laps of b': Int(5), 'scratch of b': Any, 'laps of b 2': Int(1),")
        .has("'res://parts/b.bt.ron', with: {'laps': Var('laps of b'), 'goal': Var('home'), 'scratch': Var('scratch of b')}")
        .has("Subtree(tree: 'a_scope.bt.ron', with: {'home': Var('home of a_scope')})");
    let elsewhere = folder
        .try_import("a.tres", Some("res://new/main.bt.ron"))
        .unwrap();
    assert_eq!(
        elsewhere.paths(),
        [
            "res://new/b.bt.ron",
            "res://new/a_scope.bt.ron",
            "res://new/main.bt.ron"
        ]
    );
}

#[test]
fn scripts_keep_their_properties_and_their_changes_are_listed() {
    let links = r#"[ext_resource type="Script" path="res://near.gd" id="1"]
        [ext_resource type="Script" path="res://pick.gd" id="2"]
        [ext_resource type="AudioStream" path="res://roar.ogg" id="3"]"#;
    let parts = r#"speed; BBFloat; value_source = 1; variable = &"speed"
        code; GDScript; script/source = "extends BTAction"
        near; BTCondition; script = ExtResource("1"); range = @speed; sound = ExtResource("3"); tag = &"foe"
        pick; BTCondition; script = ExtResource("2")
        own; BTAction; script = @code
        root; BTSequence; children = [@near, @pick, @own]"#;
    Folder::default()
        .with("a.tres", tres(links, parts))
        .with("base.gd", "@tool\r\nclass_name Sensing extends BTCondition\r\n")
        .with("near.gd", "extends Sensing\nfunc _tick(_delta):\n\treturn blackboard.get_var(&\"a\") # set_var\n")
        .with("pick.gd", "extends BTCondition\nfunc _tick(_delta):\n\tblackboard.set_var(&\"a\", 1)\n")
        .with("game.gd", "extends Node\nvar player: BTPlayer\n")
        .import("a.tres")
        .has("Condition(script: 'res://near.gd', properties: {'range': Var('speed'), 'sound': 'res://roar.ogg', 'tag': 'foe'})")
        .has("Action(script: 'res://pick.gd'), Action(script: 'res://a_code.gd')")
        .says("base.gd:2: extend `BehaviourCondition` in place of `BTCondition`")
        .says("near.gd:3: rename `get_var`")
        .says("pick.gd:1: extend `BehaviourAction` in place of `BTCondition`, as a condition")
        .says("a_code.gd:1: extend `BehaviourAction`")
        .says("give `range` the type of its value")
        .says("game.gd:2: replace `BTPlayer`");
}

#[test]
fn a_players_built_in_tree_and_its_own_values() {
    let scene = r#"[gd_scene format=3]
        [sub_resource type="BTWait" id="wait"]
        [sub_resource type="BehaviorTree" id="tree"]
        root_task = SubResource("wait")
        [sub_resource type="BlackboardPlan" id="plan"]
        var/speed/value = 3.0
        [node name="Imp" type="Node2D"]
        [node name="Brain" type="BTPlayer" parent="." unique_id=12]
        behavior_tree = SubResource("tree")
        blackboard_plan = SubResource("plan")"#;
    (Folder::default().with("imp.tscn", scene).import("imp.tscn"))
        .has("root: Wait(seconds: 1.0)")
        .says("imp.tscn:6: under Keys in the BehaviourTree's inspector, give `speed`")
        .says(
            "imp.tscn:8: replace this node by a BehaviourTree whose Behaviour is res://imp.bt.ron",
        );
}
