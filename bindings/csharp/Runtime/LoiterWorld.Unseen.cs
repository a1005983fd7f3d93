using System;

namespace Loiter
{
    // Actors who are out of sight, and skips.
    public sealed partial class LoiterWorld
    {
        /// <summary>What is left of the skip that is under way, or null if none is.</summary>
        public TimeSpan? SkipLeft
        {
            get
            {
                long left;
                lock (resource) Native.loiter_world_skip_left(Pointer, out left).Check();
                return left == 0 ? (TimeSpan?)null : TimeSpan.FromTicks(left / NanosecondsPerTick);
            }
        }

        /// <summary>
        /// Has the runtime play an actor's actions, or hands them back. On its return the game gets Left and Joined
        /// for any change of scene, and Started with the seconds Elapsed. Put it where ActorInfo says.
        /// </summary>
        public void SetUnseen(ActorId actor, bool isUnseen)
        {
            lock (resource) Native.loiter_world_set_unseen(Pointer, actor, isUnseen ? 1u : 0u).Check();
        }

        /// <summary>Sets how many metres a second an actor walks unseen, from its next walk on. At first 1.4.</summary>
        public void SetSpeed(ActorId actor, double speed)
        {
            lock (resource) Native.loiter_world_set_speed(Pointer, actor, speed).Check();
        }

        /// <summary>How many metres a second an actor walks unseen.</summary>
        public double Speed(ActorId actor)
        {
            double speed;
            lock (resource) Native.loiter_world_speed(Pointer, actor, out speed).Check();
            return speed;
        }

        /// <summary>Lives through a length of time with everyone unseen, as for "sleep until morning".</summary>
        public void Skip(TimeSpan length)
        {
            lock (resource) Native.loiter_world_skip(Pointer, Nanoseconds(length, nameof(length))).Check();
        }

        /// <summary>Begins a skip, for ContinueSkip or plain ticks to play.</summary>
        public void StartSkip(TimeSpan length)
        {
            lock (resource) Native.loiter_world_start_skip(Pointer, Nanoseconds(length, nameof(length))).Check();
        }

        /// <summary>
        /// Plays on in a skip until about so many scenes and actions have been attended to, and says whether it is
        /// over. However a skip is sliced, it comes out the same.
        /// </summary>
        public bool ContinueSkip(int work)
        {
            if (work < 0) throw new ArgumentOutOfRangeException(nameof(work));
            byte isOver;
            lock (resource) Native.loiter_world_continue_skip(Pointer, (UIntPtr)(uint)work, out isOver).Check();
            return isOver != 0;
        }
    }
}
