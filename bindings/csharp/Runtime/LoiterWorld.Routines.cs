using System;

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

    /// <summary>A rule that has fired for an actor, and is not over.</summary>
    public struct UnderWay
    {
        /// <summary>That of its scene, or None for a rule of the routine.</summary>
        public LocationId Location { get; internal set; }
        public Site Site { get; internal set; }
        /// <summary>The action that it has got to. A visit has go_to until the actor arrives, then None.</summary>
        public Name Action { get; internal set; }
        /// <summary>The place that it is on its way to or at, or None.</summary>
        public LocationId Visits { get; internal set; }
        /// <summary>Whether it has been set aside.</summary>
        public bool IsPaused { get; internal set; }
    }

    // An actor's routine, and all that it has under way.
    public sealed unsafe partial class LoiterWorld
    {
        readonly Pool<UnderWay> underWay = new Pool<UnderWay>();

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

        /// <summary>
        /// The rules of an actor's routine, and then those of each scene that it is in. In each, what is paused
        /// comes before what is running.
        /// </summary>
        public Slice<UnderWay> UnderWay(ActorId actor)
        {
            lock (resource)
            {
                RawUnderWay* first;
                Native.loiter_world_under_way(Pointer, actor, &first, out UIntPtr count).Check();
                underWay.Clear();
                for (RawUnderWay* raw = first; raw < first + count.ToInt(); raw++)
                {
                    underWay.Add(new UnderWay
                    {
                        Location = raw->Location,
                        Site = raw->Site,
                        Action = raw->Action,
                        Visits = raw->Visits,
                        IsPaused = raw->IsPaused != 0,
                    });
                }
                return underWay.Last(count);
            }
        }
    }
}
