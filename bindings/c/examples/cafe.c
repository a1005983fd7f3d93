// Plays six minutes of the cafe, and prints a hash of all that happened. It is C99 and C++11.
// cafe.rs and Cafe.cs make the same calls, and print the same line.
//
//   cafe cafe.loiter SEED

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cafe.loiter.h"
#include "loiter.h"

enum { CHAIRS = 6, ACTORS = 9, FRAMES = 7200, FRAME_NANOSECONDS = 50000000 };

// Stands in for an animation.
typedef struct Playing {
    LoiterTicket ticket;
    uint64_t last_frame;
} Playing;

typedef struct Game {
    LoiterWorld *world;
    LoiterLocation terrace;
    LoiterActor last_guest;
    Playing playing[ACTORS];
    uint64_t frame, dice, hash, events;
} Game;

static void check(LoiterStatus status) {
    if (status != LOITER_STATUS_OK) {
        fprintf(stderr, "cafe: %s\n", loiter_error_message());
        exit(1);
    }
}

static LoiterProgram *load(const char *path) {
    static uint8_t bytes[1 << 20];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(1);
    }
    LoiterBuild build = {bytes, fread(bytes, 1, sizeof bytes, file), NULL, 0};
    fclose(file);
    LoiterProgram *program;
    check(loiter_program_load(&build, 1, &program));
    return program;
}

static LoiterVector at(double x, double y) {
    LoiterVector position = {x, y, 0};
    return position;
}

static uint64_t roll(Game *game, uint64_t sides) {
    game->dice = game->dice * UINT64_C(6364136223846793005) + 1;
    return (game->dice >> 33) % sides;
}

static void mix(Game *game, uint64_t number) {
    game->hash = (game->hash ^ number) * UINT64_C(0x100000001b3);
}

static void mix_values(Game *game, const LoiterValue *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        mix(game, values[i].kind);
        switch (values[i].kind) {
        case LOITER_VALUE_KIND_NUMBER: mix(game, (uint64_t)(int64_t)(values[i].as.number * 1000)); break;
        case LOITER_VALUE_KIND_SYMBOL: mix(game, values[i].as.symbol); break;
        case LOITER_VALUE_KIND_TEXT: mix(game, values[i].as.text); break;
        case LOITER_VALUE_KIND_ACTOR: mix(game, loiter_index(values[i].as.actor)); break;
        case LOITER_VALUE_KIND_PROP: mix(game, loiter_index(values[i].as.prop)); break;
        default: break;
        }
    }
}

static void mix_event(Game *game, const LoiterEvent *event) {
    game->events++;
    mix(game, game->frame);
    mix(game, event->kind);
    mix(game, event->ticket);
    mix(game, loiter_index(event->actor));
    mix(game, event->name);
    mix(game, event->site.cell);
    for (const char *letter = loiter_reason_word(event->reason); *letter; letter++) {
        mix(game, (uint64_t)*letter);
    }
    mix_values(game, event->args, event->arg_count);
    for (size_t i = 0; i < event->modifier_count; i++) {
        mix(game, event->modifiers[i].name);
        mix_values(game, event->modifiers[i].args, event->modifiers[i].arg_count);
    }
}

static void populate(Game *game) {
    const LoiterName script = CAFE_SCRIPT_CAFE, staff = CAFE_TAG_STAFF;
    LoiterProp prop;
    LoiterActor waiter;
    check(loiter_world_add_location(game->world, at(0, 0), 10, &script, 1, &game->terrace));
    for (int chair = 0; chair < CHAIRS; chair++) {
        check(loiter_world_add_prop(game->world, game->terrace, CAFE_PROP_CHAIR, at(chair, 0), &prop));
    }
    check(loiter_world_add_prop(game->world, game->terrace, CAFE_PROP_COUNTER, at(0, 4), &prop));
    check(loiter_world_add_actor(game->world, at(0, 4), &staff, 1, &waiter));
    check(loiter_world_set_casting(game->world, waiter, LOITER_CASTING_ASSIGNED, game->terrace));
    for (int guest = 1; guest < ACTORS; guest++) {
        check(loiter_world_add_actor(game->world, at(guest, -3), NULL, 0, &game->last_guest));
    }
}

static void start(Game *game, const LoiterEvent *event) {
    uint64_t frames = 20 + roll(game, 60);
    switch (event->name) {
    case CAFE_ACTION_SIT:
        check(loiter_world_move(game->world, event->actor, at(loiter_index(event->args[0].as.prop), 0)));
        break;
    case CAFE_ACTION_EAT: frames += 300; break;
    default: break;
    }
    Playing playing = {event->ticket, game->frame + frames};
    game->playing[loiter_index(event->actor)] = playing;
}

static void play_frame(Game *game) {
    for (int actor = 0; actor < ACTORS; actor++) {
        Playing playing = game->playing[actor];
        if (playing.ticket && playing.last_frame == game->frame) {
            check(roll(game, 20) == 0 ? loiter_world_fail(game->world, playing.ticket, NULL)
                                      : loiter_world_finish(game->world, playing.ticket, NULL));
        }
    }
    check(loiter_world_tick(game->world, FRAME_NANOSECONDS));

    const LoiterEvent *events;
    size_t count;
    check(loiter_world_take_events(game->world, &events, &count));
    for (size_t i = 0; i < count; i++) {
        mix_event(game, &events[i]);
        switch (events[i].kind) {
        case LOITER_EVENT_KIND_STARTED: start(game, &events[i]); break;
        case LOITER_EVENT_KIND_FINISHED:
        case LOITER_EVENT_KIND_FAILED:
        case LOITER_EVENT_KIND_CANCELLED: game->playing[loiter_index(events[i].actor)].ticket = 0; break;
        default: break;
        }
    }
}

// The handles and tickets that the game holds work in the new world too.
static void save_and_restore(Game *game, const LoiterProgram *program) {
    LoiterBuffer save;
    check(loiter_world_save(game->world, &save));
    loiter_world_free(game->world);
    check(loiter_world_new(program, 0, &game->world));
    check(loiter_world_restore(game->world, save.data, save.size, NULL));
    loiter_buffer_free(&save);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: cafe cafe.loiter SEED\n");
        return 2;
    }
    static Game game;
    LoiterProgram *program = load(argv[1]);
    game.dice = strtoull(argv[2], NULL, 10);
    check(loiter_world_new(program, game.dice, &game.world));
    populate(&game);

    const LoiterValue rain = loiter_value_symbol(CAFE_SYMBOL_RAIN);
    const LoiterTerm is_raining = {CAFE_FACT_WEATHER, &rain, 1}, till = {CAFE_COUNTER_TILL, NULL, 0};
    for (; game.frame < FRAMES; game.frame++) {
        switch (game.frame) {
        case 300: check(loiter_world_remove(game.world, game.last_guest)); break;
        case 2000: save_and_restore(&game, program); break;
        case 6000: check(loiter_world_raise(game.world, LOITER_HOLDER_WORLD, is_raining, NULL)); break;
        case 6600: check(loiter_world_consume(game.world, LOITER_HOLDER_WORLD, is_raining, NULL)); break;
        default: break;
        }
        play_frame(&game);
    }

    double takings;
    check(loiter_world_counter(game.world, game.terrace, till, &takings));
    printf("%" PRIu64 " events, %.0f in the till, hash %016" PRIx64 "\n", game.events, takings, game.hash);
    loiter_world_free(game.world);
    loiter_program_free(program);
    return 0;
}
