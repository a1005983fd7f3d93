using System;

namespace Loiter
{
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
        /// <summary>For a way of a task or a step of a plan, the index of the rule that waits for it.</summary>
        public int? Caller { get; internal set; }
        /// <summary>The task that it is waiting for, or None.</summary>
        public Name Task { get; internal set; }
    }

    /// <summary>One step of a plan.</summary>
    public struct PlanStep
    {
        /// <summary>The means.</summary>
        public Site Site { get; internal set; }
        public double Cost { get; internal set; }
        /// <summary>Whether it has fired. Of those that have, the last may still be under way.</summary>
        public bool HasBegun { get; internal set; }
    }

    // All that an actor has under way.
    public sealed unsafe partial class LoiterWorld
    {
        readonly Pool<UnderWay> underWay = new Pool<UnderWay>();
        readonly Pool<PlanStep> plan = new Pool<PlanStep>();

        /// <summary>
        /// The rules of an actor's routine, and then those of each scene that it is in. In each, what is paused
        /// or waiting comes before what is running.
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
                        Caller = raw->Caller < 0 ? (int?)null : raw->Caller,
                        Task = raw->Task,
                    });
                }
                return underWay.Last(count);
            }
        }

        /// <summary>
        /// The plan of the rule that has this index in the list of <c>UnderWay</c>. It is empty if the rule has
        /// none, or is still searching for one.
        /// </summary>
        public Slice<PlanStep> Plan(ActorId actor, int rule)
        {
            lock (resource)
            {
                RawPlanStep* first;
                Native.loiter_world_plan(Pointer, actor, (UIntPtr)(uint)rule, &first, out UIntPtr count).Check();
                plan.Clear();
                return CopySteps(plan, first, count);
            }
        }

        static Slice<PlanStep> CopySteps(Pool<PlanStep> pool, RawPlanStep* first, UIntPtr count)
        {
            for (RawPlanStep* raw = first; raw < first + count.ToInt(); raw++)
            {
                pool.Add(new PlanStep { Site = raw->Site, Cost = raw->Cost, HasBegun = raw->HasBegun != 0 });
            }
            return pool.Last(count);
        }
    }
}
