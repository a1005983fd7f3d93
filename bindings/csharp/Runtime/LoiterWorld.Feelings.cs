using System.Runtime.InteropServices;

namespace Loiter
{
    /// <summary>The sum of an actor's emotions.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Mood
    {
        public readonly double Pleasure, Arousal, Dominance;
    }

    // Appraisals, emotions and moods. Goals and likings are an actor's counters.
    public sealed partial class LoiterWorld
    {
        /// <summary>
        /// Tells an actor of an event that bears on one of its goals. A congruence above 0 brings the goal nearer.
        /// An absolute event replaces the goal's likelihood, and any other moves it.
        /// </summary>
        public void Appraise(
            ActorId actor, Name goal, double congruence,
            ActorId cause = ActorId.None, double certainty = 1, bool isAbsolute = false)
        {
            var appraisal = new RawAppraisal
            {
                Congruence = congruence,
                Certainty = certainty,
                Cause = cause,
                IsAbsolute = isAbsolute ? 1u : 0u,
            };
            lock (resource) Native.loiter_world_appraise(Pointer, actor, goal, appraisal).Check();
        }

        /// <summary>How strongly an actor feels an emotion now: all of it, or the part toward someone.</summary>
        public double Feeling(ActorId actor, Emotion emotion, ActorId toward = ActorId.None)
        {
            double intensity;
            lock (resource) Native.loiter_world_feeling(Pointer, actor, emotion, toward, out intensity).Check();
            return intensity;
        }

        public Mood Mood(ActorId actor)
        {
            Mood mood;
            lock (resource) Native.loiter_world_mood(Pointer, actor, out mood).Check();
            return mood;
        }

        /// <summary>How likely an actor thinks one of its goals, from 0 to 1.</summary>
        public double Likelihood(ActorId actor, Name goal)
        {
            double likelihood;
            lock (resource) Native.loiter_world_likelihood(Pointer, actor, goal, out likelihood).Check();
            return likelihood;
        }
    }
}
