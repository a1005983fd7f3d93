using System;

namespace Loiter
{
    /// <summary>A recording that is being played, call by call.</summary>
    public sealed unsafe class LoiterReplay : IDisposable
    {
        readonly Resource resource;
        readonly EventList events = new EventList(isOfAReplay: true);

        /// <summary>Takes all that <see cref="LoiterWorld.TakeRecording"/> wrote, which has its own bytecode.</summary>
        public LoiterReplay(byte[] recording)
        {
            Native.CheckVersion();
            Checks.NotNull(recording, nameof(recording));
            Native.loiter_replay_new(recording, recording.Size(), out IntPtr replay).Check();
            resource = new Resource(replay, Native.loiter_replay_free, nameof(LoiterReplay));
        }

        /// <summary>The world's clock after the latest step.</summary>
        public TimeSpan Now { get; private set; }

        /// <summary>
        /// Makes the next call, and gives false once the recording is over. One that is cut short, or that this
        /// release plays in another way, plays up to that point and then throws.
        /// </summary>
        public bool Step(out Slice<LoiterEvent> happened)
        {
            lock (resource)
            {
                RawReplayStep step;
                Native.loiter_replay_step(resource.Pointer, &step).Check();
                Now = TimeSpan.FromTicks(step.Now / LoiterWorld.NanosecondsPerTick);
                happened = events.Copy(resource.Pointer, step.Events, step.EventCount);
                return step.GoesOn != 0;
            }
        }

        /// <summary>
        /// A copy of the world as it is now, to ask about or to play on from. A program gives it symbols, and must
        /// be the build that it plays.
        /// </summary>
        public LoiterWorld CopyWorld(LoiterProgram program = null)
        {
            lock (resource) lock (program?.Resource ?? resource)
            {
                IntPtr symbols = program?.Resource.Pointer ?? IntPtr.Zero;
                Native.loiter_replay_world(resource.Pointer, symbols, out IntPtr world).Check();
                return new LoiterWorld(world);
            }
        }

        /// <summary>Frees it. Its copies of the world go on.</summary>
        public void Dispose() => resource.Free();
    }
}
