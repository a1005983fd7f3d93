using System;
using System.Runtime.InteropServices;

namespace Loiter
{
    /// <summary>The functions of loiter.h.</summary>
    internal static unsafe class Native
    {
#if (UNITY_IOS || UNITY_TVOS) && !UNITY_EDITOR
        // These platforms link the static library into the game.
        const string Library = "__Internal";
#else
        const string Library = "loiter";
#endif
        const CallingConvention Cdecl = CallingConvention.Cdecl;
        const uint AbiVersion = 2;

        public static void CheckVersion()
        {
            if (loiter_abi_version() < AbiVersion)
            {
                throw new LoiterException(Status.Other, "the native library is older than this package");
            }
        }

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern uint loiter_abi_version();
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr loiter_error_message();
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr loiter_reason_word(Reason reason);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_name(byte[] spelling, out Name name);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_text(byte[] words, out TextId text);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_line(byte[] id, out TextId line);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_program_load(RawBuild[] builds, UIntPtr count, out IntPtr program);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void loiter_program_free(IntPtr program);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_program_scripts(IntPtr program, Name** scripts, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_program_is_routine(IntPtr program, Name script, out byte isRoutine);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_program_text(IntPtr program, TextId text, out IntPtr words);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_program_line_id(IntPtr program, TextId line, out IntPtr id);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_program_spelling(IntPtr program, Name name, out IntPtr spelling);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_program_place(IntPtr program, Site site, out IntPtr place);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_language_load(byte[] bytes, UIntPtr size, out IntPtr language);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void loiter_language_free(IntPtr language);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_language_text(IntPtr language, TextId line, out IntPtr words);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_new(IntPtr program, ulong seed, out IntPtr world);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void loiter_world_free(IntPtr world);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_set_option(IntPtr world, Option option, uint value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_tick(IntPtr world, ulong nanoseconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_set_budget(IntPtr world, uint budget);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_budget(IntPtr world, out uint budget);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_clock(IntPtr world, out RawClock clock);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_finish(IntPtr world, Ticket ticket, out byte wasRunning);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_finish_all(IntPtr world, Ticket* tickets, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_fail(IntPtr world, Ticket ticket, out byte wasRunning);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_take_events(IntPtr world, RawEvent** events, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_running_actions(IntPtr world, RawEvent** events, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_add_location(
            IntPtr world, Vec3 position, double radius, Name* scripts, UIntPtr count, out LocationId location);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_add_prop(
            IntPtr world, LocationId location, Name kind, Vec3 position, out PropId prop);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_add_actor(
            IntPtr world, Vec3 position, Name* tags, UIntPtr count, out ActorId actor);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_move(IntPtr world, ulong actorOrProp, Vec3 position);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_face(IntPtr world, ulong actorOrProp, Vec3 direction);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_move_location(
            IntPtr world, LocationId location, Vec3 position, double radius);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_set_scripts(
            IntPtr world, LocationId location, Name* scripts, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_remove(IntPtr world, ulong handle);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_set_tags(IntPtr world, ActorId actor, Name* tags, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_set_casting(
            IntPtr world, ActorId actor, Casting casting, LocationId location);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_take_out(IntPtr world, ActorId actor, out byte wasCast);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_stop(IntPtr world, LocationId location, out byte wasPlaying);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_contents(IntPtr world, out RawContents contents);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_actor_info(IntPtr world, ActorId actor, out RawActorInfo info);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_location_info(
            IntPtr world, LocationId location, out RawLocationInfo info);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_vacancies(
            IntPtr world, Vec3 position, double range, Name* tags, UIntPtr tagCount,
            RawVacancy** vacancies, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_shortages(
            IntPtr world, LocationId location, RawVacancy** shortages, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_set_time_of_day(IntPtr world, uint day, double hour);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_set_day_length(IntPtr world, ulong nanoseconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_time_of_day(IntPtr world, out RawTimeOfDay time);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_set_offers(
            IntPtr world, LocationId location, Name* offers, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_offers(
            IntPtr world, LocationId location, Name** offers, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_hold(IntPtr world, LocationId location);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_release(IntPtr world, LocationId location);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_is_held(IntPtr world, LocationId location, out byte isHeld);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_set_routine(IntPtr world, ActorId actor, Name routine);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_suspend_routine(IntPtr world, ActorId actor, out byte hasRoutine);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_resume_routine(IntPtr world, ActorId actor, out byte hasRoutine);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_routine_info(IntPtr world, ActorId actor, out RawRoutineInfo info);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_line(IntPtr world, RawEvent* happened, RawLine* line);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_fill_line(
            IntPtr world, IntPtr language, RawLine* line, byte** names, out IntPtr words);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_plan(
            IntPtr world, ActorId actor, UIntPtr rule, RawPlanStep** steps, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_under_way(
            IntPtr world, ActorId actor, RawUnderWay** rules, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_set_unseen(IntPtr world, ActorId actor, uint isUnseen);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_set_speed(IntPtr world, ActorId actor, double speed);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_speed(IntPtr world, ActorId actor, out double speed);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_skip(IntPtr world, ulong nanoseconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_start_skip(IntPtr world, ulong nanoseconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_continue_skip(IntPtr world, UIntPtr work, out byte isOver);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_skip_left(IntPtr world, out long left);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_set_up(IntPtr world, Up up);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_add_wall(IntPtr world, Vec3 from, Vec3 to);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_remove_wall(IntPtr world, Vec3 from, Vec3 to, out byte wasThere);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_set_sight(IntPtr world, ActorId actor, double metres, double degrees);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_signal(
            IntPtr world, Vec3 position, double metres, RawTerm signal, out UIntPtr reached);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Vec3 loiter_point_position(ulong point);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_point_at(Vec3 position, out ulong point);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_raise(IntPtr world, ulong holder, RawTerm fact, out byte changed);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_consume(IntPtr world, ulong holder, RawTerm pattern, out byte changed);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_holds(IntPtr world, ulong holder, RawTerm pattern, out byte holds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_counter(IntPtr world, ulong holder, RawTerm counter, out double value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_set_counter(
            IntPtr world, ulong holder, RawTerm counter, double value, out byte stored);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_add_to_counter(
            IntPtr world, ulong holder, RawTerm counter, double amount, out byte stored);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_facts(IntPtr world, ulong holder, RawFact** facts, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_appraise(
            IntPtr world, ActorId actor, Name goal, RawAppraisal appraisal);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_feeling(
            IntPtr world, ActorId actor, Emotion emotion, ActorId toward, out double intensity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_mood(IntPtr world, ActorId actor, out Mood mood);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_likelihood(
            IntPtr world, ActorId actor, Name goal, out double likelihood);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_save(IntPtr world, out RawBuffer save);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_save_part(
            IntPtr world, LocationId* locations, UIntPtr locationCount, ActorId* actors, UIntPtr actorCount,
            out RawBuffer save);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void loiter_buffer_free(ref RawBuffer buffer);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_restore(IntPtr world, byte[] save, UIntPtr size, out RawReport report);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_restore_part(
            IntPtr world, byte[] save, UIntPtr size, out RawRestored restored);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_restore_part_and_catch_up(
            IntPtr world, byte[] save, UIntPtr size, ulong mostNanoseconds, out RawRestored restored);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_set_key(IntPtr world, ulong handle, ulong key);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_key(IntPtr world, ulong handle, out ulong key);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_find_key(IntPtr world, ulong key, out ulong handle);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_reload(IntPtr world, IntPtr program, out RawReport report);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_take_recording(IntPtr world, out IntPtr bytes, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_world_why(IntPtr world, ActorId actor, RawExplanation** rules, out UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_replay_new(byte[] recording, UIntPtr size, out IntPtr replay);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void loiter_replay_free(IntPtr replay);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_replay_step(IntPtr replay, RawReplayStep* step);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_replay_line(IntPtr replay, RawEvent* happened, RawLine* line);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status loiter_replay_world(IntPtr replay, IntPtr program, out IntPtr world);
    }
}
