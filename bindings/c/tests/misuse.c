// Each mistake gets its status and its message, and leaves the world as it was.

#include <math.h>

#include "fixture.h"

// Stands for any output, and must never be written.
static union {
    LoiterRestored largest;
    uint8_t bytes[256];
} untouched;
static void *const OUT = &untouched;

static const LoiterValue BUN = {LOITER_VALUE_KIND_SYMBOL, 0, {.symbol = STALL_SYMBOL_BUN}};
static const LoiterTerm STOCK = {STALL_COUNTER_STOCK, &BUN, 1}, ORDER = {STALL_FACT_ORDERED, &BUN, 1};

static void null_objects(Stall stall) {
    LACKS(program, loiter_program_scripts(NULL, OUT, OUT));
    LACKS(program, loiter_program_text(NULL, 1, OUT));
    LACKS(program, loiter_world_new(NULL, 1, OUT));
    LACKS(program, loiter_world_reload(stall.world, NULL, OUT));
    LACKS(language, loiter_language_text(NULL, 1, OUT));
    LACKS(world, loiter_world_tick(NULL, 1));
    LACKS(world, loiter_world_take_events(NULL, OUT, OUT));
    LACKS(world, loiter_world_save(NULL, OUT));
    loiter_program_free(NULL);
    loiter_language_free(NULL);
    loiter_world_free(NULL);
    loiter_buffer_free(NULL);
}

static void null_inputs(Stall stall) {
    LoiterBuild empty = {NULL, 8, NULL, 0};
    LACKS(spelling, loiter_name(NULL, OUT));
    LACKS(words, loiter_text(NULL, OUT));
    LACKS(id, loiter_line(NULL, OUT));
    LACKS(builds, loiter_program_load(NULL, 1, OUT));
    LACKS(bytecode, loiter_program_load(&empty, 1, OUT));
    LACKS(bytes, loiter_language_load(NULL, 1, OUT));
    LACKS(scripts, loiter_world_add_location(stall.world, ORIGIN, 1, NULL, 1, OUT));
    LACKS(tags, loiter_world_add_actor(stall.world, ORIGIN, NULL, 1, OUT));
    LACKS(scripts, loiter_world_set_scripts(stall.world, stall.location, NULL, 1));
    LACKS(tags, loiter_world_set_tags(stall.world, stall.seller, NULL, 1));
    LACKS(tags, loiter_world_vacancies(stall.world, ORIGIN, 1, NULL, 1, OUT, OUT));
    LACKS(tickets, loiter_world_finish_all(stall.world, NULL, 1));
    LACKS(args, loiter_world_raise(stall.world, stall.location, (LoiterTerm){STALL_FACT_ORDERED, NULL, 1}, OUT));
    LACKS(actors, loiter_world_save_part(stall.world, NULL, 0, NULL, 1, OUT));
    LACKS(save, loiter_world_restore(stall.world, NULL, 1, OUT));
}

static void null_outputs(Stall stall) {
    LoiterBuffer part;
    LACKS(name, loiter_name("a", NULL));
    LACKS(world, loiter_world_new(stall.program, 1, NULL));
    LACKS(spelling, loiter_program_spelling(stall.program, STAFF, NULL));
    LACKS(location, loiter_world_add_location(stall.world, ORIGIN, 1, &SCRIPT, 1, NULL));
    LACKS(prop, loiter_world_add_prop(stall.world, stall.location, STALL_PROP_TABLE, ORIGIN, NULL));
    LACKS(actor, loiter_world_add_actor(stall.world, ORIGIN, NULL, 0, NULL));
    LACKS(events, loiter_world_take_events(stall.world, NULL, OUT));
    LACKS(count, loiter_world_take_events(stall.world, OUT, NULL));
    LACKS(value, loiter_world_counter(stall.world, stall.location, STOCK, NULL));
    LACKS(save, loiter_world_save(stall.world, NULL));
    OK(loiter_world_save_part(stall.world, &stall.location, 1, NULL, 0, &part));
    LACKS(restored, loiter_world_restore_part(stall.world, part.data, part.size, NULL));
    loiter_buffer_free(&part);
    loiter_buffer_free(&part);
}

static void handles_of_the_wrong_kind(Stall stall) {
    const LoiterValue table_as_actor = loiter_value_actor(stall.table);
    const LoiterTerm order = {STALL_FACT_ORDERED, &table_as_actor, 1};
    REFUSED(loiter_world_take_out(stall.world, stall.table, OUT), BAD_ARGUMENT, "handle of an actor");
    REFUSED(loiter_world_stop(stall.world, stall.seller, OUT), BAD_ARGUMENT, "handle of a location");
    REFUSED(loiter_world_move(stall.world, stall.location, ORIGIN), BAD_ARGUMENT, "an actor or a prop");
    REFUSED(loiter_world_remove(stall.world, 0), BAD_ARGUMENT, "0x0 is not");
    REFUSED(loiter_world_remove(stall.world, UINT64_MAX), BAD_ARGUMENT, "is not the handle");
    REFUSED(loiter_world_facts(stall.world, stall.table, OUT, OUT), BAD_ARGUMENT, "LOITER_HOLDER_WORLD");
    REFUSED(loiter_world_raise(stall.world, stall.location, order, OUT), BAD_ARGUMENT, "handle of an actor");
}

static void stale_handles(Stall stall, LoiterActor gone) {
    const LoiterValue value = loiter_value_actor(gone);
    const LoiterTerm order = {STALL_FACT_ORDERED, &value, 1};
    REFUSED(loiter_world_remove(stall.world, gone), STALE_HANDLE, "not in this world");
    REFUSED(loiter_world_move(stall.world, gone, ORIGIN), STALE_HANDLE, "Actor");
    REFUSED(loiter_world_actor_info(stall.world, gone, OUT), STALE_HANDLE, "Actor");
    REFUSED(loiter_world_raise(stall.world, stall.location, order, OUT), STALE_HANDLE, "Actor");
    REFUSED(loiter_world_feeling(stall.world, stall.seller, LOITER_EMOTION_JOY, gone, OUT), STALE_HANDLE, "Actor");
    REFUSED(loiter_world_save_part(stall.world, NULL, 0, &gone, 1, OUT), STALE_HANDLE, "Actor");
    REFUSED(loiter_world_face(stall.world, stall.table + 7, (LoiterVector){1, 0, 0}), STALE_HANDLE, "Prop");
    REFUSED(loiter_world_shortages(stall.world, stall.location + 7, OUT, OUT), STALE_HANDLE, "Location");
    OK(loiter_world_finish(stall.world, 0, NULL));
    OK(loiter_world_fail(stall.world, UINT64_MAX, NULL));
}

static void numbers_that_mean_nothing(Stall stall) {
    const LoiterValue odd = {99, 0, {0}}, any = loiter_value_any();
    const LoiterTerm odd_order = {STALL_FACT_ORDERED, &odd, 1}, any_order = {STALL_FACT_ORDERED, &any, 1};
    const LoiterValue unset = {LOITER_VALUE_KIND_NUMBER, 7, {0}};
    const LoiterTerm unset_order = {STALL_FACT_ORDERED, &unset, 1};
    const LoiterAppraisal odd_appraisal = {1, 1, 0, 2, 0};
    LoiterWorld *world = stall.world;
    REFUSED(loiter_world_set_option(world, 99, 1), BAD_ARGUMENT, "99 is not a LoiterOption");
    REFUSED(loiter_world_set_option(world, LOITER_OPTION_TRACING, 2), BAD_ARGUMENT, "0 or 1");
    REFUSED(loiter_world_set_casting(world, stall.seller, 3, 0), BAD_ARGUMENT, "LoiterCasting");
    REFUSED(loiter_world_set_casting(world, stall.seller, LOITER_CASTING_NEVER, stall.location), BAD_ARGUMENT, "only");
    REFUSED(loiter_world_feeling(world, stall.seller, 99, 0, OUT), BAD_ARGUMENT, "LoiterEmotion");
    REFUSED(loiter_world_appraise(world, stall.seller, STALL_COUNTER_PAID, odd_appraisal), BAD_ARGUMENT, "0 or 1");
    REFUSED(loiter_world_holds(world, stall.location, odd_order, OUT), BAD_ARGUMENT, "LoiterValueKind");
    REFUSED(loiter_world_raise(world, stall.location, unset_order, OUT), BAD_ARGUMENT, "`reserved`");
    REFUSED(loiter_world_raise(world, stall.location, any_order, OUT), BAD_ARGUMENT, "only a pattern");
    REFUSED(loiter_world_set_tags(world, stall.seller, &STAFF, SIZE_MAX), BAD_ARGUMENT, "cannot be an array");
    REFUSED(loiter_name("caf\xe9", OUT), BAD_ARGUMENT, "not UTF-8 at byte 3");
    REFUSED(loiter_world_tick(world, (uint64_t)-1), OUT_OF_RANGE, "negative");
    REFUSED(loiter_world_move(world, stall.seller, (LoiterVector){NAN, 0, 0}), OUT_OF_RANGE, "position");
    REFUSED(loiter_world_move_location(world, stall.location, ORIGIN, -1), OUT_OF_RANGE, "radius");
    REFUSED(loiter_world_set_counter(world, stall.location, STOCK, INFINITY, OUT), OUT_OF_RANGE, "counter");
    EXPECT(*loiter_reason_word(12345) == 0);
}

static void names_used_wrongly(Stall stall) {
    const LoiterTerm undeclared = {STAFF, NULL, 0}, short_order = {STALL_FACT_ORDERED, NULL, 0};
    LoiterWorld *world = stall.world;
    REFUSED(loiter_world_add_location(world, ORIGIN, 1, &STAFF, 1, OUT), UNKNOWN_SCRIPT, "no script `staff`");
    REFUSED(loiter_world_raise(world, stall.location, undeclared, OUT), UNDECLARED, "`staff`");
    REFUSED(loiter_world_raise(world, LOITER_HOLDER_WORLD, ORDER, OUT), WRONG_HOLDER, "`ordered`");
    REFUSED(loiter_world_raise(world, stall.location, STOCK, OUT), NOT_A_FACT, "`stock`");
    REFUSED(loiter_world_counter(world, stall.location, ORDER, OUT), NOT_A_COUNTER, "`ordered`");
    REFUSED(loiter_world_raise(world, stall.location, short_order, OUT), WRONG_ARGUMENT_COUNT, "takes 1");
}

static void bad_files(Stall stall, LoiterBuffer save) {
    File code = read_file("stall.loiter"), edit = read_file("edited.loiter"), symbols = read_file("edited.loiter.sym");
    LoiterBuild mismatched = {code.bytes, code.size, symbols.bytes, symbols.size};
    LoiterBuild both[] = {{code.bytes, code.size, NULL, 0}, {edit.bytes, edit.size, NULL, 0}};
    REFUSED(loiter_program_load(NULL, 0, OUT), BAD_ARGUMENT, "at least one");
    REFUSED(loiter_program_load(&mismatched, 1, OUT), INVALID_FILE, "another build");
    REFUSED(loiter_program_load(both, 2, OUT), CONFLICTING_BUILDS, "disagree");
    REFUSED(loiter_language_load(code.bytes, code.size, OUT), WRONG_FILE_KIND, "not a Loiter");
    REFUSED(loiter_world_restore(stall.world, NULL, 0, OUT), WRONG_FILE_KIND, "not a Loiter");
    REFUSED(loiter_world_restore(stall.world, save.data, save.size - 1, OUT), DAMAGED_FILE, "checksum");
    REFUSED(loiter_world_restore_part(stall.world, save.data, save.size, OUT), WRONG_FILE_KIND, "not a Loiter");
}

int main(void) {
    Stall stall = open_stall();
    LoiterActor gone, successor;
    LoiterBuffer before, after;
    EXPECT(*loiter_error_message() == 0);
    OK(loiter_world_add_actor(stall.world, ORIGIN, NULL, 0, &gone));
    OK(loiter_world_remove(stall.world, gone));
    OK(loiter_world_add_actor(stall.world, ORIGIN, NULL, 0, &successor));
    EXPECT(successor != gone && loiter_index(successor) == loiter_index(gone));
    OK(loiter_world_save(stall.world, &before));

    null_objects(stall);
    null_inputs(stall);
    null_outputs(stall);
    handles_of_the_wrong_kind(stall);
    stale_handles(stall, gone);
    numbers_that_mean_nothing(stall);
    names_used_wrongly(stall);
    bad_files(stall, before);

    OK(loiter_world_save(stall.world, &after));
    EXPECT(before.size == after.size && memcmp(before.data, after.data, after.size) == 0);
    for (size_t i = 0; i < sizeof untouched.bytes; i++) EXPECT(untouched.bytes[i] == 0);
    loiter_buffer_free(&before);
    loiter_buffer_free(&after);
    close_stall(stall);
    return 0;
}
