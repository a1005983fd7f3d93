// Lines, plans and roles. It runs where .ci/bindings has built bakery.rules, and its Czech.

#include "bakery.loiter.h"
#include "fixture.h"

static void a_line_is_filled_in(LoiterWorld *world, LoiterActor ada) {
    const LoiterEvent *events;
    size_t count;
    OK(loiter_world_running_actions(world, &events, &count));
    EXPECT(count == 1 && events->has_line && events->modifier_count == 0);
    LoiterLine line;
    OK(loiter_world_line(world, events, &line));
    EXPECT(line.speaker == ada && line.variable_count == 2 && line.variables[1].value.as.number == 3);

    const char *names[] = {"Ada", NULL}, *words;
    OK(loiter_world_fill_line(world, NULL, &line, names, &words));
    EXPECT(strcmp(words, "Ada bakes 3 loaves an hour.") == 0);
    OK(loiter_world_fill_line(world, NULL, &line, NULL, &words));
    EXPECT(strcmp(words, "{Me} bakes 3 loaves an hour.") == 0);
    File file = read_file("cs.lang");
    LoiterLanguage *czech;
    OK(loiter_language_load(file.bytes, file.size, &czech));
    OK(loiter_world_fill_line(world, czech, &line, names, &words));
    EXPECT(strcmp(words, "Ada upekla 3 bochníky.") == 0);
    loiter_language_free(czech);

    const LoiterEvent copy = *events;
    REFUSED(loiter_world_line(world, &copy, &line), BAD_ARGUMENT, "a lent event");
    names[0] = "\xff";
    REFUSED(loiter_world_fill_line(world, NULL, &line, names, &words), BAD_ARGUMENT, "not UTF-8");
    LACKS(line, loiter_world_fill_line(world, NULL, NULL, NULL, &words));
}

static void a_new_baker_follows_a_plan(LoiterWorld *world, LoiterActor ada) {
    OK(loiter_world_finish(world, take(world, LOITER_EVENT_KIND_STARTED).ticket, NULL));
    EXPECT(take(world, LOITER_EVENT_KIND_ROLE_CHANGED).name == BAKERY_ROLE_BAKER);
    const LoiterUnderWay *rules;
    const LoiterPlanStep *steps;
    size_t count;
    OK(loiter_world_under_way(world, ada, &rules, &count));
    EXPECT(count == 3 && rules[0].caller == -1 && rules[0].task != 0 && rules[2].caller == 1);
    OK(loiter_world_plan(world, ada, 1, &steps, &count));
    EXPECT(count == 2 && steps[0].cost == 2 && steps[0].has_begun && steps[1].cost == 0.5 && !steps[1].has_begun);
    OK(loiter_world_plan(world, ada, 0, &steps, &count));
    EXPECT(count == 0);
}

int main(void) {
    LoiterProgram *program = load("bakery.loiter", "bakery.loiter.sym");
    LoiterWorld *world;
    LoiterLocation bakery;
    LoiterActor ada;
    const LoiterName script = BAKERY_SCRIPT_BAKERY, female = BAKERY_TAG_FEMALE;
    OK(loiter_world_new(program, 1, &world));
    OK(loiter_world_add_location(world, ORIGIN, 5, &script, 1, &bakery));
    OK(loiter_world_add_actor(world, ORIGIN, &female, 1, &ada));
    OK(loiter_world_tick(world, 0));
    a_line_is_filled_in(world, ada);
    a_new_baker_follows_a_plan(world, ada);
    loiter_program_free(program);
    loiter_world_free(world);
    return 0;
}
