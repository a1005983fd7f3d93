using System;

namespace Loiter
{
    // The day and the hour.
    public sealed partial class LoiterWorld
    {
        /// <summary>The number of midnights so far.</summary>
        public uint Day => TimeOfDay().Day;

        /// <summary>The time of day, from 0 up to 24.</summary>
        public double Hour => TimeOfDay().Hour;

        /// <summary>How long a day takes, which at first is 24 minutes. Setting it leaves the hour as it is.</summary>
        public TimeSpan DayLength
        {
            get => TimeSpan.FromTicks(TimeOfDay().DayLength / NanosecondsPerTick);
            set
            {
                lock (resource) Native.loiter_world_set_day_length(Pointer, Nanoseconds(value, nameof(value))).Check();
            }
        }

        /// <summary>
        /// A world begins at 8:00 on day 0. Nothing is lived or undone by this, and needs stay as they are. Every
        /// scene looks again at the next tick, so call it when the game's clock jumps and not each frame.
        /// </summary>
        public void SetTimeOfDay(uint day, double hour)
        {
            lock (resource) Native.loiter_world_set_time_of_day(Pointer, day, hour).Check();
        }

        RawTimeOfDay TimeOfDay()
        {
            RawTimeOfDay time;
            lock (resource) Native.loiter_world_time_of_day(Pointer, out time).Check();
            return time;
        }
    }
}
