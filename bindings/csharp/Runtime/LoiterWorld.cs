using System;

namespace Loiter
{
    /// <summary>
    /// Locations, props and actors, and the scenes that play among them. A call that is refused throws a
    /// <see cref="LoiterException"/>. Calls from several threads take turns.
    /// </summary>
    public sealed unsafe partial class LoiterWorld : IDisposable
    {
        internal const long NanosecondsPerTick = 100;

        readonly Resource resource;
        readonly EventList taken = new EventList(), running = new EventList();

        /// <summary>An empty world at time 0. The same bytecode, seed and calls give the same events.</summary>
        public LoiterWorld(LoiterProgram program, ulong seed)
        {
            lock (Checks.NotNull(program, nameof(program)).Resource)
            {
                Native.loiter_world_new(program.Resource.Pointer, seed, out IntPtr world).Check();
                resource = new Resource(world, Native.loiter_world_free, nameof(LoiterWorld));
            }
#if UNITY_5_3_OR_NEWER
            SetUp(Up.Y);
#endif
        }

        internal LoiterWorld(IntPtr world)
        {
            resource = new Resource(world, Native.loiter_world_free, nameof(LoiterWorld));
        }

        /// <summary>The sum of all ticks.</summary>
        public TimeSpan Now => TimeSpan.FromTicks(Clock().Now / NanosecondsPerTick);

        /// <summary>Until then a tick does nothing, unless another call comes first. Null for never.</summary>
        public TimeSpan? NextDue
        {
            get
            {
                long due = Clock().NextDue;
                return due == long.MaxValue ? (TimeSpan?)null : TimeSpan.FromTicks(due / NanosecondsPerTick);
            }
        }

        /// <summary>
        /// Limits a tick to so many scenes and routines in which something happens, and as many unseen actions.
        /// The rest wait their turn at the next. 0, as at first, is no limit.
        /// </summary>
        public uint Budget
        {
            get
            {
                uint budget;
                lock (resource) Native.loiter_world_budget(Pointer, out budget).Check();
                return budget;
            }
            set
            {
                lock (resource) Native.loiter_world_set_budget(Pointer, value).Check();
            }
        }

        IntPtr Pointer => resource.Pointer;

        /// <summary>Whether to give the events Fired, Entered and TurnedAway.</summary>
        public void SetTracing(bool on) => Set(Option.Tracing, on);

        /// <summary>Whether to test the scripts' <c>never</c> rows, and give a Fault for one that is true.</summary>
        public void SetChecking(bool on) => Set(Option.Checking, on);

        /// <summary>Advances the clock, and lets scenes settle and cast.</summary>
        public void Tick(double seconds)
        {
            double nanoseconds = Math.Round(seconds * 1e9);
            if (!(nanoseconds >= 0 && nanoseconds < long.MaxValue))
            {
                throw new ArgumentOutOfRangeException(nameof(seconds));
            }
            lock (resource) Native.loiter_world_tick(Pointer, (ulong)nanoseconds).Check();
        }

        /// <summary>Advances the clock, and lets scenes settle and cast.</summary>
        public void Tick(TimeSpan elapsed)
        {
            lock (resource) Native.loiter_world_tick(Pointer, Nanoseconds(elapsed, nameof(elapsed))).Check();
        }

        /// <summary>All that has happened since the last call. You can make other calls as you read.</summary>
        public Slice<LoiterEvent> TakeEvents()
        {
            lock (resource)
            {
                RawEvent* events;
                Native.loiter_world_take_events(Pointer, &events, out UIntPtr count).Check();
                return taken.Copy(Pointer, events, count);
            }
        }

        /// <summary>
        /// The Started event of each action that the game should be playing, such as after a restore.
        /// </summary>
        public Slice<LoiterEvent> RunningActions()
        {
            lock (resource)
            {
                RawEvent* events;
                Native.loiter_world_running_actions(Pointer, &events, out UIntPtr count).Check();
                return running.Copy(Pointer, events, count);
            }
        }

        /// <summary>Reports that an action succeeded. Gives false, and does nothing, if it was already over.</summary>
        public bool Finish(Ticket ticket)
        {
            byte wasRunning;
            lock (resource) Native.loiter_world_finish(Pointer, ticket, out wasRunning).Check();
            return wasRunning != 0;
        }

        /// <summary>Finishes the first <paramref name="count"/> tickets in turn, faster in a large world.</summary>
        public void FinishAll(Ticket[] tickets, int count)
        {
            if ((uint)count > (uint)Checks.NotNull(tickets, nameof(tickets)).Length)
            {
                throw new ArgumentOutOfRangeException(nameof(count));
            }
            lock (resource) fixed (Ticket* first = tickets)
            {
                Native.loiter_world_finish_all(Pointer, first, (UIntPtr)(uint)count).Check();
            }
        }

        /// <summary>Reports that an action failed. Gives false, and does nothing, if it was already over.</summary>
        public bool Fail(Ticket ticket)
        {
            byte wasRunning;
            lock (resource) Native.loiter_world_fail(Pointer, ticket, out wasRunning).Check();
            return wasRunning != 0;
        }

        /// <summary>Frees it. Any later call but this one throws ObjectDisposedException.</summary>
        public void Dispose() => resource.Free();

        static ulong Nanoseconds(TimeSpan time, string parameter)
        {
            if (time.Ticks < 0 || time.Ticks > long.MaxValue / NanosecondsPerTick)
            {
                throw new ArgumentOutOfRangeException(parameter);
            }
            return (ulong)(time.Ticks * NanosecondsPerTick);
        }

        void Set(Option option, bool on)
        {
            lock (resource) Native.loiter_world_set_option(Pointer, option, on ? 1u : 0u).Check();
        }

        RawClock Clock()
        {
            RawClock clock;
            lock (resource) Native.loiter_world_clock(Pointer, out clock).Check();
            return clock;
        }
    }
}
