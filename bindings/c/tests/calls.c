// Every function, used as it should be.

#include <math.h>

#include "fixture.h"

#define SAME(string, expected) EXPECT((string) != NULL && strcmp(string, expected) == 0)

static void ids_are_those_of_the_constants(Stall stall) {
    LoiterName name;
    LoiterText line;
    const LoiterName *scripts;
    size_t count;
    const char *string;
    EXPECT(loiter_abi_version() == LOITER_ABI_VERSION);
    OK(loiter_name("OFFER", &name));
    OK(loiter_line("cry.buns", &line));
    EXPECT(name == STALL_ACTION_OFFER && line == STALL_LINE_CRY_BUNS);
    OK(loiter_program_scripts(stall.program, &scripts, &count));
    EXPECT(count == 1 && scripts[0] == SCRIPT);
    OK(loiter_program_spelling(stall.program, name, &string));
    SAME(string, "offer");
    OK(loiter_program_spelling(stall.program, name + 1, &string));
    EXPECT(string == NULL);
    SAME(loiter_reason_word(LOITER_REASON_BELOW_MIN), "below-min");
}

static void an_action_comes_whole_and_outlasts_other_calls(Stall stall) {
    LoiterEvent event = take(stall.world, LOITER_EVENT_KIND_STARTED);
    const LoiterEvent *running;
    size_t count;
    bool was_running;
    LoiterText fresh;
    const char *place;
    OK(loiter_world_running_actions(stall.world, &running, &count));
    EXPECT(count == 1 && running->ticket == event.ticket && running->modifiers[1].args[0].as.number == 3);
    OK(loiter_world_finish(stall.world, event.ticket, &was_running));
    EXPECT(was_running);
    OK(loiter_world_fail(stall.world, event.ticket, &was_running));
    EXPECT(!was_running);

    OK(loiter_text("Fresh", &fresh));
    EXPECT(event.name == STALL_ACTION_OFFER && event.actor == stall.seller && event.location == stall.location);
    EXPECT(event.arg_count == 6 && event.args[0].as.prop == stall.table && event.args[1].as.actor == stall.seller);
    EXPECT(event.args[2].as.symbol == STALL_SYMBOL_BUN && event.args[3].as.number == 2.5);
    EXPECT(event.args[4].as.text == fresh && event.args[5].as.text == STALL_LINE_CRY_BUNS);
    EXPECT(event.modifier_count == 2 && event.modifiers[0].name == STALL_MODIFIER_LOUDLY);
    EXPECT(event.modifiers[0].args == NULL && event.modifiers[1].args[1].as.symbol == STALL_SYMBOL_HIGH);
    OK(loiter_program_place(stall.program, event.site, &place));
    EXPECT(strncmp(place, "stall.rules:", 12) == 0);
}

static void lines_have_words_ids_and_translations(Stall stall) {
    File file = read_file("fr.lang");
    LoiterLanguage *french;
    const char *words, *id, *translation;
    OK(loiter_language_load(file.bytes, file.size, &french));
    OK(loiter_program_text(stall.program, STALL_LINE_CRY_BUNS, &words));
    OK(loiter_program_line_id(stall.program, STALL_LINE_CRY_BUNS, &id));
    OK(loiter_language_text(french, STALL_LINE_CRY_BUNS, &translation));
    SAME(words, "Hot buns!");
    SAME(id, "cry.buns");
    SAME(translation, "Brioches dorées !");
    OK(loiter_language_text(french, 1, &translation));
    EXPECT(translation == NULL);
    loiter_language_free(french);
}

static void options_bring_more_events(Stall stall) {
    LoiterTicket ticket = take(stall.world, LOITER_EVENT_KIND_STARTED).ticket;
    LoiterValue bun = loiter_value_symbol(STALL_SYMBOL_BUN);
    LoiterClock clock;
    OK(loiter_world_set_option(stall.world, LOITER_OPTION_TRACING, 1));
    OK(loiter_world_set_option(stall.world, LOITER_OPTION_CHECKING, 1));
    OK(loiter_world_finish_all(stall.world, &ticket, 1));
    EXPECT(take(stall.world, LOITER_EVENT_KIND_FIRED).actor == stall.seller);
    OK(loiter_world_set_counter(stall.world, stall.location, (LoiterTerm){STALL_COUNTER_STOCK, &bun, 1}, 101, NULL));
    OK(loiter_world_tick(stall.world, 2500));
    EXPECT(take(stall.world, LOITER_EVENT_KIND_FAULT).reason == LOITER_REASON_NEVER);
    OK(loiter_world_clock(stall.world, &clock));
    EXPECT(clock.now == 2000 && clock.next_due == LOITER_NEVER);
}

static void what_is_set_can_be_read_back(Stall stall) {
    const LoiterName tags[] = {STAFF, STALL_TAG_CHILD};
    LoiterActorInfo actor;
    LoiterLocationInfo location;
    LoiterContents contents;
    OK(loiter_world_move(stall.world, stall.seller, (LoiterVector){4, 5, 6}));
    OK(loiter_world_move(stall.world, stall.table, (LoiterVector){7, 8, 9}));
    OK(loiter_world_face(stall.world, stall.seller, (LoiterVector){1, 0, 0}));
    OK(loiter_world_face(stall.world, stall.table, (LoiterVector){0, 1, 0}));
    OK(loiter_world_move_location(stall.world, stall.location, (LoiterVector){1, 0, 0}, 20));
    OK(loiter_world_set_scripts(stall.world, stall.location, &SCRIPT, 1));
    OK(loiter_world_set_tags(stall.world, stall.seller, tags, 2));
    OK(loiter_world_set_casting(stall.world, stall.seller, LOITER_CASTING_ASSIGNED, stall.location));

    OK(loiter_world_actor_info(stall.world, stall.seller, &actor));
    OK(loiter_world_location_info(stall.world, stall.location, &location));
    OK(loiter_world_contents(stall.world, &contents));
    EXPECT(actor.position.z == 6 && actor.role == STALL_ROLE_SELLER && actor.state == STALL_STATE_SELLING);
    EXPECT(actor.casting == LOITER_CASTING_ASSIGNED && actor.assigned == stall.location && actor.tag_count == 2);
    EXPECT(actor.ticket == take(stall.world, LOITER_EVENT_KIND_STARTED).ticket);
    EXPECT(location.position.x == 1 && location.radius == 20 && location.is_playing && location.script == SCRIPT);
    EXPECT(location.cast_count == 1 && location.cast[0] == stall.seller && location.prop_count == 1);
    EXPECT(location.props->prop == stall.table && location.props->position.y == 8);
    EXPECT(contents.actor_count == 1 && contents.location_count == 1 && contents.locations[0] == stall.location);
}

static void a_spawner_learns_who_is_wanted(Stall stall) {
    const LoiterVacancy *found;
    size_t count;
    bool answer;
    OK(loiter_world_vacancies(stall.world, (LoiterVector){3, 4, 0}, 10, NULL, 0, &found, &count));
    EXPECT(count == 1 && found->role == STALL_ROLE_BUYER && found->room == 3 && found->distance == 5);
    OK(loiter_world_take_out(stall.world, stall.seller, &answer));
    EXPECT(answer && take(stall.world, LOITER_EVENT_KIND_LEFT).reason == LOITER_REASON_TAKEN_OUT);
    OK(loiter_world_stop(stall.world, stall.location, &answer));
    EXPECT(!answer);
    OK(loiter_world_shortages(stall.world, stall.location, &found, &count));
    EXPECT(count == 1 && found->role == STALL_ROLE_SELLER && found->needed == 1 && !found->is_playing);
    EXPECT(found->required_tag_count == 1 && found->required_tags[0] == STAFF);
    EXPECT(found->forbidden_tag_count == 1 && found->forbidden_tags[0] == STALL_TAG_CHILD);
}

static void facts_and_counters_change(Stall stall) {
    LoiterValue bun = loiter_value_symbol(STALL_SYMBOL_BUN), any = loiter_value_any();
    LoiterTerm stock = {STALL_COUNTER_STOCK, &bun, 1}, any_order = {STALL_FACT_ORDERED, &any, 1};
    const LoiterFact *facts;
    size_t count;
    bool answer;
    double value;
    OK(loiter_world_raise(stall.world, stall.location, (LoiterTerm){STALL_FACT_ORDERED, &bun, 1}, &answer));
    EXPECT(answer);
    OK(loiter_world_add_to_counter(stall.world, stall.location, stock, 6, NULL));
    OK(loiter_world_counter(stall.world, stall.location, stock, &value));
    OK(loiter_world_facts(stall.world, stall.location, &facts, &count));
    EXPECT(value == 10 && count == 2 && facts[0].is_counter && facts[0].value == 10 && !facts[1].is_counter);
    OK(loiter_world_holds(stall.world, stall.location, any_order, &answer));
    EXPECT(answer);
    OK(loiter_world_consume(stall.world, stall.location, facts[1].term, NULL));
    OK(loiter_world_holds(stall.world, stall.location, any_order, &answer));
    EXPECT(!answer);
}

static void harm_makes_an_actor_angry(Stall stall) {
    LoiterActor thief;
    LoiterMood mood;
    double anger, likelihood;
    OK(loiter_world_add_actor(stall.world, ORIGIN, NULL, 0, &thief));
    OK(loiter_world_appraise(stall.world, stall.seller, STALL_COUNTER_PAID, (LoiterAppraisal){-0.5, 0.5, thief, 0, 0}));
    OK(loiter_world_feeling(stall.world, stall.seller, LOITER_EMOTION_ANGER, thief, &anger));
    OK(loiter_world_likelihood(stall.world, stall.seller, STALL_COUNTER_PAID, &likelihood));
    OK(loiter_world_mood(stall.world, stall.seller, &mood));
    EXPECT(fabs(anger - 0.2) < 1e-9 && likelihood == 0.25 && mood.pleasure < 0 && mood.arousal > 0);
}

static void a_part_comes_back_under_new_handles(Stall stall) {
    LoiterBuffer save;
    LoiterRestored restored;
    LoiterLocationInfo location;
    OK(loiter_world_save_part(stall.world, &stall.location, 1, &stall.seller, 1, &save));
    OK(loiter_world_remove(stall.world, stall.location));
    OK(loiter_world_restore_part(stall.world, save.data, save.size, &restored));
    loiter_buffer_free(&save);
    EXPECT(restored.location_count == 1 && restored.prop_count == 1 && restored.actor_count == 1);
    EXPECT(restored.props->before == stall.table && restored.actors->before == stall.seller);
    OK(loiter_world_location_info(stall.world, restored.locations->now, &location));
    EXPECT(location.props->prop == restored.props->now && location.props->prop != stall.table);
}

static void a_part_catches_up_and_is_known_by_its_key(Stall stall) {
    LoiterBuffer save;
    LoiterRestored restored;
    LoiterHandle found;
    uint64_t key;
    OK(loiter_world_set_key(stall.world, stall.seller, 7));
    EXPECT(loiter_world_set_key(stall.world, stall.table, 7) == LOITER_STATUS_KEY_TAKEN);
    OK(loiter_world_save_part(stall.world, &stall.location, 1, &stall.seller, 1, &save));
    OK(loiter_world_remove(stall.world, stall.location));
    OK(loiter_world_remove(stall.world, stall.seller));
    OK(loiter_world_find_key(stall.world, 7, &found));
    EXPECT(found == 0);
    OK(loiter_world_tick(stall.world, 60000000000));
    OK(loiter_world_restore_part_and_catch_up(stall.world, save.data, save.size, 2500000000, &restored));
    loiter_buffer_free(&save);
    OK(loiter_world_find_key(stall.world, 7, &found));
    OK(loiter_world_key(stall.world, found, &key));
    EXPECT(found == restored.actors->now && key == 7);
    EXPECT(take(stall.world, LOITER_EVENT_KIND_STARTED).actor == found);
}

static void expect_a_reset(Stall stall, LoiterReport report) {
    EXPECT(report.adjustment_count == 2);
    LoiterAdjustment reset = report.adjustments[0], cancelled = report.adjustments[1];
    EXPECT(cancelled.kind == LOITER_ADJUSTMENT_KIND_ACTION_CANCELLED && cancelled.name == STALL_ACTION_OFFER);
    EXPECT(reset.kind == LOITER_ADJUSTMENT_KIND_STATE_RESET && reset.subject == stall.seller);
    EXPECT(reset.name == STALL_STATE_SELLING && reset.new_name != 0);
    EXPECT(take(stall.world, LOITER_EVENT_KIND_CANCELLED).reason == LOITER_REASON_RELOADED);
}

static void an_edit_is_reported_by_a_reload_and_by_a_restore(Stall stall) {
    LoiterProgram *edited = load("edited.loiter", "edited.loiter.sym");
    LoiterBuffer save;
    LoiterReport report;
    OK(loiter_world_save(stall.world, &save));
    OK(loiter_world_reload(stall.world, edited, &report));
    loiter_program_free(edited);
    expect_a_reset(stall, report);
    OK(loiter_world_restore(stall.world, save.data, save.size, &report));
    expect_a_reset(stall, report);
    loiter_buffer_free(&save);
}

// .ci/bindings replays the file, and the tests of the C# wrapper read it.
static void a_recording_comes_in_pieces(Stall stall) {
    FILE *file = fopen("c.recording", "wb");
    const uint8_t *bytes;
    size_t count;
    OK(loiter_world_set_option(stall.world, LOITER_OPTION_RECORDING, 1));
    for (int piece = 0; piece < 3; piece++) {
        OK(loiter_world_finish(stall.world, take(stall.world, LOITER_EVENT_KIND_STARTED).ticket, NULL));
        OK(loiter_world_take_recording(stall.world, &bytes, &count));
        EXPECT(count > 0 && fwrite(bytes, 1, count, file) == count);
    }
    fclose(file);
    OK(loiter_world_set_option(stall.world, LOITER_OPTION_RECORDING, 0));
    OK(loiter_world_tick(stall.world, 1));
    OK(loiter_world_take_recording(stall.world, &bytes, &count));
    EXPECT(count == 0 && bytes == NULL);
}

int main(void) {
    void (*const tests[])(Stall) = {
        ids_are_those_of_the_constants,
        an_action_comes_whole_and_outlasts_other_calls,
        lines_have_words_ids_and_translations,
        options_bring_more_events,
        what_is_set_can_be_read_back,
        a_spawner_learns_who_is_wanted,
        facts_and_counters_change,
        harm_makes_an_actor_angry,
        a_part_comes_back_under_new_handles,
        a_part_catches_up_and_is_known_by_its_key,
        an_edit_is_reported_by_a_reload_and_by_a_restore,
        a_recording_comes_in_pieces,
    };
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        Stall stall = open_stall();
        tests[i](stall);
        close_stall(stall);
    }
    return 0;
}
