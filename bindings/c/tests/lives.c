// Every function about lives. It runs where .ci/bindings has built the folder `hamlet`.

#include <math.h>

#include "fixture.h"
#include "hamlet.loiter.h"

#define SECONDS(count) ((uint64_t)(count) * 1000000000u)

// A villager who has begun to stroll, 14 m from the inn and 28 m from home. The events have not been taken.
typedef struct Hamlet {
    LoiterProgram *program;
    LoiterWorld *world;
    LoiterLocation inn, cottage;
    LoiterActor ada;
} Hamlet;

static const LoiterVector AT_THE_INN = {14, 0, 0}, AT_HOME = {0, 28, 0};
static const LoiterName INN = HAMLET_SCRIPT_INN, COTTAGE = HAMLET_SCRIPT_COTTAGE, VILLAGER = HAMLET_ROUTINE_VILLAGER;

static Hamlet open_hamlet(void) {
    Hamlet it;
    it.program = load("hamlet.loiter", "hamlet.loiter.sym");
    OK(loiter_world_new(it.program, 1, &it.world));
    OK(loiter_world_add_location(it.world, AT_THE_INN, 2, &INN, 1, &it.inn));
    OK(loiter_world_add_location(it.world, AT_HOME, 2, &COTTAGE, 1, &it.cottage));
    OK(loiter_world_add_actor(it.world, ORIGIN, NULL, 0, &it.ada));
    const LoiterValue home[] = {loiter_value_actor(it.ada), loiter_value_location(it.cottage)};
    OK(loiter_world_raise(it.world, it.ada, (LoiterTerm){HAMLET_FACT_HOME, home, 2}, NULL));
    OK(loiter_world_set_routine(it.world, it.ada, VILLAGER));
    OK(loiter_world_tick(it.world, 0));
    return it;
}

static void starve(LoiterWorld *world, LoiterActor actor) {
    const LoiterValue who = loiter_value_actor(actor);
    OK(loiter_world_set_counter(world, actor, (LoiterTerm){HAMLET_COUNTER_HUNGER, &who, 1}, 1, NULL));
    OK(loiter_world_tick(world, 0));
}

// Leaves her eating. The events of her arrival have not been taken.
static void bring_to_the_inn(Hamlet it) {
    starve(it.world, it.ada);
    LoiterTicket walk = take(it.world, LOITER_EVENT_KIND_STARTED).ticket;
    OK(loiter_world_move(it.world, it.ada, AT_THE_INN));
    OK(loiter_world_finish(it.world, walk, NULL));
    OK(loiter_world_tick(it.world, 0));
}

static LoiterActorInfo info_of(Hamlet it) {
    LoiterActorInfo info;
    OK(loiter_world_actor_info(it.world, it.ada, &info));
    return info;
}

static size_t count_events(LoiterWorld *world) {
    const LoiterEvent *events;
    size_t count;
    OK(loiter_world_take_events(world, &events, &count));
    return count;
}

static void a_routine_plays_nowhere_until_it_is_taken_away(Hamlet it) {
    LoiterEvent stroll = take(it.world, LOITER_EVENT_KIND_STARTED);
    LoiterRoutineInfo info;
    bool is_routine, has_routine;
    EXPECT(stroll.name == HAMLET_ACTION_STROLL && stroll.location == 0 && stroll.elapsed == 0);
    OK(loiter_program_is_routine(it.program, VILLAGER, &is_routine));
    EXPECT(is_routine);
    OK(loiter_program_is_routine(it.program, INN, &is_routine));
    EXPECT(!is_routine);
    OK(loiter_world_routine_info(it.world, it.ada, &info));
    EXPECT(info.script == VILLAGER && info.state == HAMLET_STATE_DEFAULT && info.ticket == stroll.ticket);
    OK(loiter_world_finish(it.world, stroll.ticket, NULL));
    EXPECT(take(it.world, LOITER_EVENT_KIND_STARTED).name == HAMLET_ACTION_WHISTLE);

    OK(loiter_world_set_routine(it.world, it.ada, 0));
    EXPECT(take(it.world, LOITER_EVENT_KIND_CANCELLED).reason == LOITER_REASON_STOPPED);
    OK(loiter_world_routine_info(it.world, it.ada, &info));
    OK(loiter_world_suspend_routine(it.world, it.ada, &has_routine));
    EXPECT(info.script == 0 && info.ticket == 0 && !has_routine);
}

static void suspending_takes_an_actor_out_of_its_scene(Hamlet it) {
    LoiterRoutineInfo info;
    bool has_routine;
    bring_to_the_inn(it);
    OK(loiter_world_suspend_routine(it.world, it.ada, &has_routine));
    EXPECT(has_routine && take(it.world, LOITER_EVENT_KIND_LEFT).reason == LOITER_REASON_CALLED_AWAY);
    OK(loiter_world_tick(it.world, SECONDS(5)));
    OK(loiter_world_routine_info(it.world, it.ada, &info));
    EXPECT(info.is_suspended && count_events(it.world) == 0);
    OK(loiter_world_resume_routine(it.world, it.ada, NULL));
    OK(loiter_world_tick(it.world, 0));
    EXPECT(take(it.world, LOITER_EVENT_KIND_STARTED).name == HAMLET_ACTION_EAT);
}

static void a_visit_walks_to_a_place_that_is_a_value(Hamlet it) {
    const LoiterUnderWay *rules;
    const LoiterFact *facts;
    size_t count;
    starve(it.world, it.ada);
    LoiterEvent walk = take(it.world, LOITER_EVENT_KIND_STARTED);
    EXPECT(walk.name == HAMLET_ACTION_GO_TO && walk.arg_count == 1);
    EXPECT(walk.args[0].kind == LOITER_VALUE_KIND_LOCATION && walk.args[0].as.location == it.inn);
    OK(loiter_world_under_way(it.world, it.ada, &rules, &count));
    EXPECT(count == 2 && rules[0].is_paused && rules[0].action == HAMLET_ACTION_STROLL && rules[0].visits == 0);
    EXPECT(!rules[1].is_paused && rules[1].visits == it.inn && rules[1].location == 0);
    EXPECT(rules[1].action == HAMLET_ACTION_GO_TO && rules[1].site.cell == walk.site.cell);

    OK(loiter_world_finish(it.world, walk.ticket, NULL));
    OK(loiter_world_tick(it.world, 0));
    OK(loiter_world_under_way(it.world, it.ada, &rules, &count));
    EXPECT(count == 3 && rules[1].action == 0 && rules[2].location == it.inn && rules[2].action == HAMLET_ACTION_EAT);
    OK(loiter_world_facts(it.world, it.ada, &facts, &count));
    while (count > 0 && facts[count - 1].term.name != HAMLET_FACT_HOME) count--;
    EXPECT(count > 0 && facts[count - 1].term.args[1].as.location == it.cottage);
}

static void the_game_adds_to_what_a_place_offers(Hamlet it) {
    const LoiterName meal = HAMLET_OFFER_MEAL, *offers;
    size_t count;
    OK(loiter_world_offers(it.world, it.inn, &offers, &count));
    EXPECT(count == 2 && (offers[0] == HAMLET_OFFER_SHELTER || offers[1] == HAMLET_OFFER_SHELTER));
    OK(loiter_world_remove(it.world, it.inn));
    OK(loiter_world_set_offers(it.world, it.cottage, &meal, 1));
    starve(it.world, it.ada);
    EXPECT(take(it.world, LOITER_EVENT_KIND_STARTED).args[0].as.location == it.cottage);
    OK(loiter_world_set_offers(it.world, it.cottage, NULL, 0));
    OK(loiter_world_offers(it.world, it.cottage, &offers, &count));
    EXPECT(count == 0 && offers == NULL);
}

static void a_full_place_turns_a_visitor_away(Hamlet it) {
    LoiterActor bo;
    bring_to_the_inn(it);
    OK(loiter_world_set_option(it.world, LOITER_OPTION_TRACING, 1));
    OK(loiter_world_add_actor(it.world, ORIGIN, NULL, 0, &bo));
    OK(loiter_world_set_routine(it.world, bo, VILLAGER));
    starve(it.world, bo);
    LoiterEvent refusal = take(it.world, LOITER_EVENT_KIND_TURNED_AWAY);
    EXPECT(refusal.actor == bo && refusal.location == it.inn && refusal.reason == LOITER_REASON_FULL);
}

static void the_game_sets_the_day(Hamlet it) {
    LoiterTimeOfDay time;
    OK(loiter_world_time_of_day(it.world, &time));
    EXPECT(time.day == 0 && time.hour == 8 && time.day_length == SECONDS(1440));
    OK(loiter_world_set_day_length(it.world, SECONDS(240)));
    OK(loiter_world_set_time_of_day(it.world, 3, 23));
    OK(loiter_world_tick(it.world, SECONDS(15)));
    OK(loiter_world_time_of_day(it.world, &time));
    EXPECT(time.day == 4 && time.hour == 0.5 && time.day_length == SECONDS(240));
    EXPECT(take(it.world, LOITER_EVENT_KIND_STARTED).args[0].as.location == it.cottage);
    OK(loiter_world_tick(it.world, SECONDS(55)));
    EXPECT(take(it.world, LOITER_EVENT_KIND_CANCELLED).reason == LOITER_REASON_OUT_OF_HOURS);
}

static void a_held_place_pauses_its_actions(Hamlet it) {
    bool is_held;
    bring_to_the_inn(it);
    OK(loiter_world_hold(it.world, it.inn));
    OK(loiter_world_is_held(it.world, it.inn, &is_held));
    EXPECT(is_held && take(it.world, LOITER_EVENT_KIND_CANCELLED).reason == LOITER_REASON_PAUSED);
    OK(loiter_world_release(it.world, it.inn));
    OK(loiter_world_is_held(it.world, it.inn, &is_held));
    EXPECT(!is_held && take(it.world, LOITER_EVENT_KIND_STARTED).name == HAMLET_ACTION_EAT);
}

static void the_unseen_walk_at_their_speed_and_come_back_in_mid_action(Hamlet it) {
    const LoiterEvent *events;
    size_t count;
    double speed;
    OK(loiter_world_set_speed(it.world, it.ada, 2));
    OK(loiter_world_speed(it.world, it.ada, &speed));
    EXPECT(speed == 2);
    OK(loiter_world_set_unseen(it.world, it.ada, 1));
    EXPECT(take(it.world, LOITER_EVENT_KIND_CANCELLED).reason == LOITER_REASON_UNSEEN);
    starve(it.world, it.ada);
    OK(loiter_world_tick(it.world, SECONDS(3)));
    EXPECT(info_of(it).is_unseen && fabs(info_of(it).position.x - 6) < 1e-6);
    OK(loiter_world_tick(it.world, SECONDS(4)));
    OK(loiter_world_tick(it.world, 0));
    OK(loiter_world_tick(it.world, SECONDS(5)));
    EXPECT(count_events(it.world) == 0);

    OK(loiter_world_set_unseen(it.world, it.ada, 0));
    OK(loiter_world_take_events(it.world, &events, &count));
    EXPECT(count == 2 && events[0].kind == LOITER_EVENT_KIND_JOINED && events[0].reason == LOITER_REASON_SEEN);
    EXPECT(events[1].name == HAMLET_ACTION_EAT && events[1].elapsed == 5 && !info_of(it).is_unseen);
}

static void a_skip_is_the_same_whole_or_in_slices(Hamlet it) {
    LoiterBuffer before, whole, sliced;
    uint64_t left;
    bool is_over = false;
    int slices = 0;
    OK(loiter_world_save(it.world, &before));
    OK(loiter_world_skip(it.world, SECONDS(900)));
    EXPECT(info_of(it).location == it.cottage && info_of(it).position.y == AT_HOME.y);
    OK(loiter_world_save(it.world, &whole));

    OK(loiter_world_restore(it.world, before.data, before.size, NULL));
    OK(loiter_world_start_skip(it.world, SECONDS(900)));
    OK(loiter_world_skip_left(it.world, &left));
    EXPECT(left == SECONDS(900));
    for (; !is_over; slices++) OK(loiter_world_continue_skip(it.world, 1, &is_over));
    OK(loiter_world_skip_left(it.world, &left));
    OK(loiter_world_save(it.world, &sliced));
    EXPECT(slices > 5 && left == 0 && whole.size == sliced.size && memcmp(whole.data, sliced.data, whole.size) == 0);
    loiter_buffer_free(&before);
    loiter_buffer_free(&whole);
    loiter_buffer_free(&sliced);
}

static void a_budget_spreads_work_over_ticks(Hamlet it) {
    uint32_t budget;
    count_events(it.world);
    for (int i = 0; i < 7; i++) {
        LoiterActor actor;
        OK(loiter_world_add_actor(it.world, ORIGIN, NULL, 0, &actor));
        OK(loiter_world_set_routine(it.world, actor, VILLAGER));
    }
    OK(loiter_world_set_budget(it.world, 2));
    OK(loiter_world_tick(it.world, 1000));
    OK(loiter_world_budget(it.world, &budget));
    EXPECT(budget == 2 && count_events(it.world) == 2);
    OK(loiter_world_set_budget(it.world, 0));
    OK(loiter_world_tick(it.world, 1000));
    EXPECT(count_events(it.world) == 5);
}

static void a_lost_routine_is_reported(Hamlet it) {
    LoiterProgram *other = load("stall.loiter", "stall.loiter.sym");
    LoiterReport report;
    LoiterRoutineInfo info;
    OK(loiter_world_reload(it.world, other, &report));
    const LoiterAdjustment *found = report.adjustments, *end = found + report.adjustment_count;
    while (found < end && found->kind != LOITER_ADJUSTMENT_KIND_ROUTINE_MISSING) found++;
    EXPECT(found < end && found->subject == it.ada && found->name == VILLAGER);
    OK(loiter_world_routine_info(it.world, it.ada, &info));
    EXPECT(info.script == VILLAGER && info.state == 0);
    loiter_program_free(other);
}

static void a_mistake_is_refused_and_changes_nothing(Hamlet it) {
    const LoiterValue not_a_place[] = {loiter_value_actor(it.ada), loiter_value_location(it.ada)};
    LoiterWorld *world = it.world;
    LoiterBuffer before, after;
    LoiterLocation location;
    OK(loiter_world_save(world, &before));
    REFUSED(loiter_world_set_routine(world, it.ada, INN), NOT_A_ROUTINE, "`inn`");
    REFUSED(loiter_world_set_routine(world, it.ada, HAMLET_ACTION_EAT), UNKNOWN_SCRIPT, "`eat`");
    REFUSED(loiter_world_add_location(world, ORIGIN, 1, &VILLAGER, 1, &location), NOT_A_SCENE, "`villager`");
    REFUSED(loiter_world_raise(world, it.ada, (LoiterTerm){HAMLET_FACT_HOME, not_a_place, 2}, NULL), BAD_ARGUMENT,
            "a location");
    REFUSED(loiter_world_hold(world, 0), BAD_ARGUMENT, "a location");
    REFUSED(loiter_world_set_unseen(world, it.ada, 2), BAD_ARGUMENT, "0 or 1");
    REFUSED(loiter_world_set_speed(world, it.ada, 0), OUT_OF_RANGE, "speed");
    REFUSED(loiter_world_set_time_of_day(world, 0, 25), OUT_OF_RANGE, "hour");
    REFUSED(loiter_world_set_time_of_day(world, 0, NAN), OUT_OF_RANGE, "hour");
    REFUSED(loiter_world_set_day_length(world, 0), OUT_OF_RANGE, "day");
    REFUSED(loiter_world_skip(world, (uint64_t)-1), OUT_OF_RANGE, "skip");
    REFUSED(loiter_world_start_skip(world, SECONDS(2592001)), OUT_OF_RANGE, "skip");
    LACKS(offers, loiter_world_set_offers(world, it.inn, NULL, 1));
    LACKS(is_over, loiter_world_continue_skip(world, 1, NULL));
    LACKS(rules, loiter_world_under_way(world, it.ada, NULL, NULL));
    OK(loiter_world_save(world, &after));
    EXPECT(before.size == after.size && memcmp(before.data, after.data, after.size) == 0);
    loiter_buffer_free(&before);
    loiter_buffer_free(&after);
}

int main(void) {
    void (*const tests[])(Hamlet) = {
        a_routine_plays_nowhere_until_it_is_taken_away,
        suspending_takes_an_actor_out_of_its_scene,
        a_visit_walks_to_a_place_that_is_a_value,
        the_game_adds_to_what_a_place_offers,
        a_full_place_turns_a_visitor_away,
        the_game_sets_the_day,
        a_held_place_pauses_its_actions,
        the_unseen_walk_at_their_speed_and_come_back_in_mid_action,
        a_skip_is_the_same_whole_or_in_slices,
        a_budget_spreads_work_over_ticks,
        a_lost_routine_is_reported,
        a_mistake_is_refused_and_changes_nothing,
    };
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        Hamlet hamlet = open_hamlet();
        tests[i](hamlet);
        loiter_program_free(hamlet.program);
        loiter_world_free(hamlet.world);
    }
    return 0;
}
