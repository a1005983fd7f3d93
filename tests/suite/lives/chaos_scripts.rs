//! Draws the scripts that the chaotic game plays.

use loiter_runtime::Program;

use super::town::compile;
use crate::harness::Dice;

const NAMES: &str = "
world rain, alarm
actor home(who, place), friend(who, whom), coins(who) = 3
need hunger(who) = 0.5 rising 0.3
location bread = 2, open
lasts eat = 2..6, work = 5, chat = 1..3, carry = walk
";

const ROUTINE: &[&str] = &[
    "Pre: rain & .place(roof, P)\n  Action: .visit(P)\n  Until: !rain\n  Interrupt: pause",
    "Pre: alarm\n  Action: flee\n  Interrupt: yes\n  Cooldown: 5..9",
    "Pre: called(Who)\n  Del: called(Who)\n  Action: answer(.line(reply(Who))), nod\n  Interrupt: pause",
    "During: 22:00-6:00\n  Pre: home(.me, H)\n  Action: .visit(H)\n  Interrupt: yes",
    "Pre: hunger(.me) > 0.7 & .place(meal, P)\n  Action: .visit(P, guest)\n  Interrupt: pause",
    "Pre: hunger(.me) > 0.3 & .place(work, P) & .distance(.me, P) < 20\n  Action: .visit(P)\n  Interrupt: pause",
    "Pre: hunger(.me) > 0.6 & .place(meal, P) & .at(P, bread > 0)\n  Action: wash, .visit(P), .wait(2), wave\n  Open-To: talk",
    "During: 8:00-12:00, 13:00-17:00\n  Pre: .place(work, P)\n  Action: .visit(P)\n  Open-To: talk",
    "Pre: .place(work, A) & .place(meal, B) & A != B & .at(B, bread < 3)\n  Action: .visit(A), carry(B)\n  Add: coins(.me) -= 1\n  Add-Deferred: .at(B, bread += 2), .at(B, open)",
    "Pre: friend(.me, F) & .where(F, P) & !.where(.me, P)\n  Action: .visit(P)\n  While: .where(F, P)\n  Cooldown: 20",
    "Pre: .place(meal, P) & .at(P, open)\n  Action: look(P)\n  Del-Deferred: .at(P, open)\n  Open-To: talk, meal",
    "Pre: .time > 18:00 & .day % 2 = 0\n  Action: .wait(3..8)\n  Open-To: talk",
    "Pre: home(.me, H) & .distance(.me, H) > 25\n  Action: carry(H)\n  Interrupt: pause\n  Cooldown: 30",
    "During: 9:00-15:00\n  Action: .wait\n  Until: rain\n  Cooldown: 15",
];

const LINES: &str = "
Line:\n  Group: reply(Who)\n  Text: Yes?
Line:\n  Condition: .resumed & friend(.me, Who)\n  Text: As I was saying.
";

pub const SCENES: &[(&str, &str)] = &[
    (
        "inn",
        "offers meal, roof
Role guest:\n  Min: 1\n  Max: 3\n  Rejoin: 10
Rule:\n  Pre: bread < 1 & !fed(.me)\n  Action: shrug\n  Terminate: failed
Rule:\n  Pre: !fed(.me)\n  Add: bread -= 1\n  Action: sit, eat\n  Add-Deferred: hunger(.me) = 0, fed(.me)
Rule:\n  Pre: .place(game, T) & T != .here & !played(.me)\n  Action: .visit(T)\n  Add-Deferred: played(.me)
Rule:\n  Action: pay\n  Terminate: yes
Rule:\n  State: closing\n  Action: stand\n  Terminate: yes",
    ),
    (
        "cards",
        "offers game, talk\nRole player:\n  Min: 2\n  Max: 3\n  Rejoin: 20\nRule:\n  Pre: .anyOther(O)\n  Action: chat(O), chat(O)\n  Terminate: yes",
    ),
    (
        "mill",
        "offers work, roof\nwhen .between(7:00, 20:00)\ncooldown 4
Role hand:\n  Max: 2\n  Rejoin: 3
Rule:\n  Pre: alarm\n  Action: duck\n  Interrupt: pause\n  Cooldown: 6
Rule:\n  Pre: .waited > 20\n  Action: stretch\n  Terminate: scene
Rule:\n  Action: work\n  Add-Deferred: coins(.me) += 1",
    ),
    ("house", "Role sleeper:\n  Max: any\n  Rejoin: 5\nRule:\n  Action: .wait\n  Until: .waited > 90\n  Terminate: yes"),
];

/// Rules that do tasks, make plans and talk. They suit routines and scenes alike.
const CALLERS: &[&str] = &[
    "Pre: coins(.me) < 6\n  Action: .do(fetch(flour)), wave, .do(fetch(salt))\n  Until: rain\n  Cooldown: 25",
    "Pre: rain\n  Action: .do(fetch(coat))\n  While: rain\n  Interrupt: pause\n  Cooldown: 12",
    "Action: .achieve(has(.me, loaf) & coins(.me) >= 2)\n  Del-Deferred: has(.me, _)\n  Cooldown: 20\n  Interrupt: pause",
    "During: 6:00-18:00\n  Action: nod, .achieve(has(.me, loaf))\n  Del-Deferred: has(.me, loaf)\n  Open-To: talk\n  Cooldown: 30",
    "Pre: alarm\n  Add: dial(.me, a) = 0, dial(.me, b) = 0, dial(.me, c) = 0\n  Cooldown: 90
  Action: .achieve(dial(.me, a) + dial(.me, b) * dial(.me, c) = 83)\n  Until: !alarm",
    "Pre: friend(.me, F)\n  Action: .converse(ask(F, 2)), nod\n  Cooldown: 40",
];

const WAYS_AND_MEANS: &str = "
actor has(who, thing), dial(who, which) = 0
Rule:\n  Task: fetch(Item)\n  Role: any\n  State: any\n  Pre: alarm\n  Action: hide\n  Interrupt: pause\n  Cooldown: 9
Rule:\n  Task: fetch(Item)\n  State: default\n  Pre: .place(meal, P) & .distance(.me, P) < 9\n  Action: .visit(P)\n  Next-State: there
Rule:\n  Task: fetch(coat)\n  Action: .achieve(coins(.me) > 4)\n  Terminate: done
Rule:\n  Task: fetch(Item)\n  Pre: friend(.me, F)\n  Action: borrow(F, Item)\n  Add: busy(.me)\n  Del-Deferred: busy(.me)\n  Terminate: done
Rule:\n  Task: fetch(Item)\n  Action: shrug\n  Terminate: failed
Rule:\n  Task: fetch(flour)\n  State: there\n  Action: .do(fetch(grain)), grind\n  Terminate: done
Rule:\n  Task: fetch(Item)\n  Action: .wait(2), pay\n  Terminate: done
Rule:\n  Pre: has(.me, flour)\n  Action: knead, bake\n  Del: has(.me, flour)\n  Add-Deferred: has(.me, loaf)\n  Cost: 2
Rule:\n  Pre: coins(.me) > 2 & .place(work, P)\n  Action: .visit(P)\n  Add: coins(.me) -= 2\n  Add-Deferred: has(.me, flour)\n  Cost: 1 + .distance(.me, P) / 9
Rule:\n  Action: .do(fetch(flour))\n  Add-Deferred: has(.me, flour)\n  Cost: 4\n  Cooldown: 15
Rule:\n  Pre: coins(.me) < 9\n  Action: work\n  Add-Deferred: coins(.me) += 2\n  Cost: 3
Rule:\n  Pre: (D = a | D = b | D = c) & dial(.me, D) < 12\n  Action: spin(D)\n  Add-Deferred: dial(.me, D) += 1\n  Cost: 1
Line:\n  Group: ask(Other, N)\n  Condition: N > 0 & Less = N - 1\n  Text: {Other}, {N} more?\n  Then: refuse(Other, Less)
Line:\n  Condition: friend(.me, Third) & N = 0\n  Text: Then I will ask another.\n  Then: last(Third)
Line:\n  Group: refuse(Other, N)\n  Speaker: Other\n  Text: No.\n  Mix: yes\n  Then: ask(Other, N)
Line:\n  Condition: .resumed\n  Text: Where were we?
Line:\n  Speaker: Other\n  Condition: rain\n  Text: Not in this rain.
Line:\n  Group: last(Third)\n  Speaker: Third\n  Text: Ask me later.
";

/// For scenes only.
const JOINT: &[&str] = &[
    "Pre: .anyOther(P)\n  Action: lift, carry(P), rest\n  With: P does hold, follow(.me)\n  Add: busy(.me)\n  Del-Deferred: busy(.me)\n  Cooldown: 14",
    "Pre: rain & .anyOther(P)\n  Action: .wait(3)\n  With: P does follow(.me)\n  Interrupt: pause\n  Until: !rain\n  Cooldown: 11",
    "Pre: .anyOther(P) & .anyOther(Q) & P != Q\n  Action: toast\n  With: P does drink, Q does follow(P)\n  Interrupt: yes\n  Cooldown: 35",
    "Pre: .anyOther(P)\n  Action: .converse(ask(P, 1))\n  Interrupt: pause\n  Cooldown: 25",
    "Pre: .roleOf(P, helper) & .roleOf(.me, R) & R != helper\n  Action: bow\n  With: P does bow, P becomes FIRST\n  Next-Role: helper\n  Cooldown: 50",
    "Pre: !.roleOf(.me, helper) & .anyOther(_)\n  Action: change\n  Next-Role: helper\n  Cooldown: 45",
];

fn some_of(rules: &[&str], dice: &mut Dice, one_left_out_in: usize) -> Vec<String> {
    let mut rules: Vec<&str> =
        rules.iter().copied().filter(|_| !dice.one_in(one_left_out_in)).collect();
    if dice.one_in(2) {
        dice.shuffle(&mut rules);
    }
    rules.iter().map(|rule| format!("Rule:\n  {rule}\n")).collect()
}

pub fn program(dice: &mut Dice, has_tasks: bool) -> Program {
    edited_program(dice, has_tasks, str::to_owned)
}

pub fn edited_program(dice: &mut Dice, has_tasks: bool, edit: impl Fn(&str) -> String) -> Program {
    let (callers, nested) = if has_tasks { (CALLERS, WAYS_AND_MEANS) } else { (&[][..], "") };
    let mut routine = || {
        let mut rules = some_of(&[callers, ROUTINE].concat(), dice, 3).concat();
        rules.extend((!dice.one_in(4)).then_some("Rule:\n  Action: stroll\n  Open-To: talk\n"));
        format!("routine\nevent called(who)\n{NAMES}{rules}{nested}{LINES}")
    };
    let mut scripts = vec![("early", routine()), ("late", routine())];
    for &(name, rules) in SCENES {
        let mut script = format!("{NAMES}{rules}\n");
        if has_tasks {
            let first_role = rules.split("Role ").nth(1).unwrap().split(':').next().unwrap();
            let more =
                some_of(&[JOINT, callers].concat(), dice, 2).concat().replace("FIRST", first_role);
            let helper = "Role helper:\n  Min: 0\n  Max: 2\n  Join: no\n";
            let more = more.replace("  Open-To: talk\n", "");
            script = format!("{more}{script}{helper}{nested}");
        }
        scripts.push((name, script));
    }
    scripts.iter_mut().for_each(|(_, rules)| *rules = edit(rules));
    compile(&scripts.iter().map(|(name, rules)| (*name, rules.as_str())).collect::<Vec<_>>()).0
}
