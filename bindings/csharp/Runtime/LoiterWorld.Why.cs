using System;
using System.Collections.Generic;

namespace Loiter
{
    /// <summary>How one rule stands for one actor. What it lacks is null.</summary>
    public sealed class Explanation
    {
        public Site Site { get; internal set; }
        /// <summary>The rule's name. It needs symbols.</summary>
        public string Name { get; internal set; }
        /// <summary>That of its scene, or None for a rule of the routine.</summary>
        public LocationId Location { get; internal set; }
        public Standing Standing { get; internal set; }
        /// <summary>One that came of trying the rule, or None.</summary>
        public Reason Fault { get; internal set; }
        /// <summary>The highest SCORE of its matches.</summary>
        public double? Score { get; internal set; }
        /// <summary>The WEIGHT of its first match.</summary>
        public double? Weight { get; internal set; }
        /// <summary>What is left of its COOLDOWN, its RETRY or its wait, or the time until its DURING.</summary>
        public double? SecondsLeft { get; internal set; }
        /// <summary>What fails in its precondition or, if it is running, in its UNTIL.</summary>
        public Obstacle Obstacle { get; internal set; }
        /// <summary>For a goal that has no plan, the part of it that nothing can bring about.</summary>
        public Obstacle Unreachable { get; internal set; }
        /// <summary>For a goal, the plan that is being followed, or else the cheapest.</summary>
        public IReadOnlyList<PlanStep> Plan { get; internal set; }
        /// <summary>For a visit, the places that would not take the actor, each with the reason.</summary>
        public IReadOnlyList<KeyValuePair<LocationId, Reason>> Refusals { get; internal set; }
    }

    /// <summary>The part of a condition that no match gets past. It needs symbols.</summary>
    public sealed class Obstacle
    {
        /// <summary>The condition.</summary>
        public Site Site { get; internal set; }
        /// <summary>The part, as it is written.</summary>
        public string Part { get; internal set; }
        /// <summary>For a comparison, what its two sides came to. Otherwise null.</summary>
        public Value[] Sides { get; internal set; }
        /// <summary>As they were in the first match to get that far.</summary>
        public IReadOnlyDictionary<string, Value> Variables { get; internal set; }
    }

    // "Why not?"
    public sealed unsafe partial class LoiterWorld
    {
        /// <summary>
        /// How each of an actor's rules stands, from the top: those of its routine, and then those of each scene
        /// that it is in. It changes nothing. It allocates, and is for debug views.
        /// </summary>
        public Explanation[] Why(ActorId actor)
        {
            lock (resource)
            {
                RawExplanation* first;
                Native.loiter_world_why(Pointer, actor, &first, out UIntPtr count).Check();
                var rules = new Explanation[count.ToInt()];
                for (int i = 0; i < rules.Length; i++) rules[i] = CopyExplanation(first + i);
                return rules;
            }
        }

        static Explanation CopyExplanation(RawExplanation* raw)
        {
            var refusals = new KeyValuePair<LocationId, Reason>[raw->RefusalCount.ToInt()];
            for (int i = 0; i < refusals.Length; i++)
            {
                refusals[i] = new KeyValuePair<LocationId, Reason>(raw->Refusals[i].Location, raw->Refusals[i].Reason);
            }
            return new Explanation
            {
                Site = raw->Site,
                Name = raw->Name == IntPtr.Zero ? null : Utf8.Decode(raw->Name),
                Location = raw->Location,
                Standing = raw->Standing,
                Fault = raw->Fault,
                Score = NumberOrNull(raw->Score),
                Weight = NumberOrNull(raw->Weight),
                SecondsLeft = NumberOrNull(raw->SecondsLeft),
                Obstacle = CopyObstacle(raw->Obstacle),
                Unreachable = CopyObstacle(raw->Unreachable),
                Plan = CopySteps(new Pool<PlanStep>(), raw->Steps, raw->StepCount),
                Refusals = refusals,
            };
        }

        static Obstacle CopyObstacle(RawObstacle* raw)
        {
            if (raw == null) return null;
            var variables = new Dictionary<string, Value>();
            for (int i = 0; i < raw->VariableCount.ToInt(); i++)
            {
                variables[Utf8.Decode(raw->Variables[i].Name)] = raw->Variables[i].Value;
            }
            return new Obstacle
            {
                Site = raw->Site,
                Part = raw->Part == IntPtr.Zero ? null : Utf8.Decode(raw->Part),
                Sides = raw->Sides == null ? null : new[] { raw->Sides[0], raw->Sides[1] },
                Variables = variables,
            };
        }

        static double? NumberOrNull(double number) => double.IsNaN(number) ? (double?)null : number;
    }
}
