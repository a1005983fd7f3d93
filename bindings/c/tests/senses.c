// Walls, sight, signals and points. It runs where .ci/bindings has built lookout.rules.

#include "fixture.h"
#include "lookout.loiter.h"

static size_t events_of_a_tick(LoiterWorld *world) {
    const LoiterEvent *events;
    size_t count;
    OK(loiter_world_tick(world, 1000));
    OK(loiter_world_take_events(world, &events, &count));
    return count;
}

int main(void) {
    LoiterProgram *program = load("lookout.loiter", "lookout.loiter.sym");
    const LoiterVector here = {0, 7, 0}, there = {0, 7, 30}, left = {-1, 0, 9}, right = {1, 0, 9};
    LoiterWorld *world;
    LoiterActor ada;
    LoiterPoint point;
    size_t reached;
    bool was_there;
    OK(loiter_world_new(program, 1, &world));
    REFUSED(loiter_world_set_up(world, 3), BAD_ARGUMENT, "LoiterUp");
    OK(loiter_world_set_up(world, LOITER_UP_Y));
    OK(loiter_world_add_actor(world, here, NULL, 0, &ada));
    OK(loiter_world_set_routine(world, ada, LOOKOUT_ROUTINE_LOOKOUT));
    OK(loiter_world_set_sight(world, ada, 40, 90));
    REFUSED(loiter_world_add_wall(world, here, (LoiterVector){0, 9, 0}), OUT_OF_RANGE, "length of a wall");
    OK(loiter_world_add_wall(world, left, right));

    REFUSED(loiter_point_at((LoiterVector){1e6, 0, 0}, &point), OUT_OF_RANGE, "point");
    OK(loiter_point_at(there, &point));
    const LoiterValue where = loiter_value_point(point);
    OK(loiter_world_signal(world, there, 30, (LoiterTerm){LOOKOUT_FACT_BANG, &where, 1}, &reached));
    EXPECT(reached == 1 && events_of_a_tick(world) == 0);

    OK(loiter_world_remove_wall(world, right, left, &was_there));
    OK(loiter_world_tick(world, 1000));
    const LoiterValue spot = take(world, LOITER_EVENT_KIND_STARTED).args[0];
    const LoiterVector at = loiter_point_position(spot.as.point);
    EXPECT(was_there && spot.kind == LOITER_VALUE_KIND_POINT && at.x == 0 && at.y == 7 && at.z == -3);
    loiter_world_free(world);
    loiter_program_free(program);
    return 0;
}
