// "Why not?" and replays. It runs where .ci/bindings has built stall.rules and bakery.rules.

#include <math.h>

#include "bakery.loiter.h"
#include "fixture.h"

static void expect_sold_out(LoiterWorld *world, Stall stall) {
    const LoiterExplanation *rules;
    size_t count;
    OK(loiter_world_why(world, stall.seller, &rules, &count));
    EXPECT(count == 1 && rules->standing == LOITER_STANDING_FAILS && strcmp(rules->name, "sell") == 0);
    EXPECT(rules->location == stall.location && isnan(rules->score) && rules->steps == NULL);
    const LoiterObstacle *obstacle = rules->obstacle;
    EXPECT(strcmp(obstacle->part, "stock(bun) > 0") == 0 && obstacle->sides[0].as.number == -1);
}

static void a_replay_gives_the_events_and_the_world_of_the_game(void) {
    Stall stall = open_stall();
    const LoiterTicket first = take(stall.world, LOITER_EVENT_KIND_STARTED).ticket;
    OK(loiter_world_set_option(stall.world, LOITER_OPTION_RECORDING, 1));
    OK(loiter_world_finish(stall.world, first, NULL));
    const LoiterTicket second = take(stall.world, LOITER_EVENT_KIND_STARTED).ticket;
    const LoiterValue bun = loiter_value_symbol(STALL_SYMBOL_BUN);
    OK(loiter_world_set_counter(stall.world, stall.location, (LoiterTerm){STALL_COUNTER_STOCK, &bun, 1}, -1, NULL));
    OK(loiter_world_finish(stall.world, second, NULL));
    OK(loiter_world_tick(stall.world, 5000));
    expect_sold_out(stall.world, stall);

    const uint8_t *bytes;
    size_t size, starts = 0;
    LoiterReplay *replay;
    LoiterReplayStep step;
    OK(loiter_world_take_recording(stall.world, &bytes, &size));
    REFUSED(loiter_replay_new(bytes, size - 1, &replay), DAMAGED_FILE, "damaged");
    OK(loiter_replay_new(bytes, size, &replay));
    do {
        OK(loiter_replay_step(replay, &step));
        for (const LoiterEvent *event = step.events; event < step.events + step.event_count; event++) {
            if (event->kind != LOITER_EVENT_KIND_STARTED) continue;
            LoiterLine line;
            OK(loiter_replay_line(replay, event, &line));
            EXPECT(event->ticket == second && line.speaker == stall.seller);
            starts++;
        }
    } while (step.goes_on);
    EXPECT(starts == 1 && step.now == 5000);

    LoiterWorld *copy;
    LoiterProgram *other = load("edited.loiter", "edited.loiter.sym");
    REFUSED(loiter_replay_world(replay, other, &copy), BAD_ARGUMENT, "not the build");
    LACKS(step, loiter_replay_step(replay, NULL));
    OK(loiter_replay_world(replay, stall.program, &copy));
    loiter_replay_free(replay);
    expect_sold_out(copy, stall);
    loiter_world_free(copy);
    loiter_program_free(other);
    close_stall(stall);
}

static void a_goal_shows_its_plan(void) {
    LoiterProgram *program = load("bakery.loiter", "bakery.loiter.sym");
    LoiterWorld *world;
    LoiterLocation bakery;
    LoiterActor ada;
    const LoiterName script = BAKERY_SCRIPT_BAKERY, female = BAKERY_TAG_FEMALE;
    OK(loiter_world_new(program, 1, &world));
    OK(loiter_world_add_location(world, ORIGIN, 5, &script, 1, &bakery));
    OK(loiter_world_add_actor(world, ORIGIN, &female, 1, &ada));
    OK(loiter_world_tick(world, 0));
    OK(loiter_world_finish(world, take(world, LOITER_EVENT_KIND_STARTED).ticket, NULL));
    const LoiterExplanation *rules;
    size_t count;
    OK(loiter_world_why(world, ada, &rules, &count));
    EXPECT(count == 4 && rules[1].standing == LOITER_STANDING_RUNNING);
    EXPECT(rules[1].step_count == 2 && rules[1].steps[1].cost == 0.5);
    loiter_program_free(program);
    loiter_world_free(world);
}

int main(void) {
    a_replay_gives_the_events_and_the_world_of_the_game();
    a_goal_shows_its_plan();
    return 0;
}
