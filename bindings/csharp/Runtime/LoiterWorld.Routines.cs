namespace Loiter
{
    /// <summary>How an actor's routine stands.</summary>
    public struct RoutineInfo
    {
        /// <summary>None if the actor has no routine.</summary>
        public Name Script { get; internal set; }
        /// <summary>The actor's state in it, or None while the program lacks that script.</summary>
        public Name State { get; internal set; }
        /// <summary>The routine's own action that the game should be playing, or None.</summary>
        public Ticket Ticket { get; internal set; }
        public bool IsSuspended { get; internal set; }
    }

    // An actor's routine.
    public sealed unsafe partial class LoiterWorld
    {
        /// <summary>
        /// Gives an actor a routine, changes it, or with None takes it away. What the actor was doing is cancelled
        /// and it leaves its scene, unless its routine is suspended. A new one first plays at the next tick.
        /// </summary>
        public void SetRoutine(ActorId actor, Name routine)
        {
            lock (resource) Native.loiter_world_set_routine(Pointer, actor, routine).Check();
        }

        /// <summary>
        /// Stops an actor's routine while the game's own AI or the player has it, and takes it out of its scene.
        /// Says whether it has a routine.
        /// </summary>
        public bool SuspendRoutine(ActorId actor)
        {
            byte hasRoutine;
            lock (resource) Native.loiter_world_suspend_routine(Pointer, actor, out hasRoutine).Check();
            return hasRoutine != 0;
        }

        /// <summary>Lets a suspended routine go on from the next tick. Says whether the actor has one.</summary>
        public bool ResumeRoutine(ActorId actor)
        {
            byte hasRoutine;
            lock (resource) Native.loiter_world_resume_routine(Pointer, actor, out hasRoutine).Check();
            return hasRoutine != 0;
        }

        public RoutineInfo RoutineInfo(ActorId actor)
        {
            RawRoutineInfo raw;
            lock (resource) Native.loiter_world_routine_info(Pointer, actor, out raw).Check();
            return new RoutineInfo
            {
                Script = raw.Script,
                State = raw.State,
                Ticket = raw.Ticket,
                IsSuspended = raw.IsSuspended != 0,
            };
        }
    }
}
