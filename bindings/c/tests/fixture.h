// What the tests share. They run in a folder where .ci/bindings has built stall.rules, and an edit of it.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "loiter.h"
#include "stall.loiter.h"

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == LOITER_STATUS_OK)
#define REFUSED(call, status, words) \
    EXPECT((call) == LOITER_STATUS_##status && strstr(loiter_error_message(), words) != NULL)
#define LACKS(parameter, call) REFUSED(call, NULL_POINTER, "`" #parameter "` is NULL")

typedef struct File {
    uint8_t bytes[1 << 14];
    size_t size;
} File;

// A stall whose seller has been cast. Its first events have not been taken.
typedef struct Stall {
    LoiterProgram *program;
    LoiterWorld *world;
    LoiterLocation location;
    LoiterProp table;
    LoiterActor seller;
} Stall;

static const LoiterVector ORIGIN = {0, 0, 0};
static const LoiterName STAFF = STALL_TAG_STAFF, SCRIPT = STALL_SCRIPT_STALL;

static void expect(bool holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: expected %s\nThe last error: %s\n", file, line, condition, loiter_error_message());
        exit(1);
    }
}

static File read_file(const char *path) {
    File content;
    FILE *file = fopen(path, "rb");
    EXPECT(file != NULL);
    content.size = fread(content.bytes, 1, sizeof content.bytes, file);
    EXPECT(feof(file));
    fclose(file);
    return content;
}

static LoiterProgram *load(const char *bytecode_path, const char *symbols_path) {
    File bytecode = read_file(bytecode_path), symbols = read_file(symbols_path);
    LoiterBuild build = {bytecode.bytes, bytecode.size, symbols.bytes, symbols.size};
    LoiterProgram *program;
    OK(loiter_program_load(&build, 1, &program));
    return program;
}

// Takes the events, of which the last of this kind is wanted.
static inline LoiterEvent take(LoiterWorld *world, LoiterEventKind kind) {
    const LoiterEvent *events;
    size_t count;
    OK(loiter_world_take_events(world, &events, &count));
    while (count > 0 && events[count - 1].kind != kind) count--;
    EXPECT(count > 0);
    return events[count - 1];
}

static inline Stall open_stall(void) {
    Stall stall;
    stall.program = load("stall.loiter", "stall.loiter.sym");
    OK(loiter_world_new(stall.program, 1, &stall.world));
    OK(loiter_world_add_location(stall.world, ORIGIN, 5, &SCRIPT, 1, &stall.location));
    OK(loiter_world_add_prop(stall.world, stall.location, STALL_PROP_TABLE, (LoiterVector){1, 2, 3}, &stall.table));
    OK(loiter_world_add_actor(stall.world, ORIGIN, &STAFF, 1, &stall.seller));
    OK(loiter_world_tick(stall.world, 0));
    return stall;
}

static inline void close_stall(Stall stall) {
    loiter_program_free(stall.program);
    loiter_world_free(stall.world);
}
