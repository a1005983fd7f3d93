using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.InteropServices;

namespace Loiter
{
    /// <summary>
    /// What an edit of the scripts has disturbed. For logs: what the game must act on is an event too.
    /// </summary>
    public struct Adjustment
    {
        internal ulong Subject;

        public AdjustmentKind Kind { get; internal set; }
        public Name Name { get; internal set; }
        public Name NewName { get; internal set; }
        /// <summary>Whom it concerns, or None.</summary>
        public ActorId Actor => Subject >> 48 == 1 ? (ActorId)Subject : ActorId.None;
        /// <summary>Which location it concerns, or None.</summary>
        public LocationId Location => Subject >> 48 == 3 ? (LocationId)Subject : LocationId.None;
    }

    /// <summary>What RestorePart has added: for each handle when it was saved, the handle now.</summary>
    public sealed class Restored
    {
        internal Restored() { }

        public IReadOnlyDictionary<LocationId, LocationId> Locations { get; internal set; }
        public IReadOnlyDictionary<PropId, PropId> Props { get; internal set; }
        public IReadOnlyDictionary<ActorId, ActorId> Actors { get; internal set; }
        public IReadOnlyList<Adjustment> Adjustments { get; internal set; }
    }

    // Saves, edited scripts and recordings. All but TakeRecording allocate their results.
    public sealed unsafe partial class LoiterWorld
    {
        byte[] recording = new byte[0];

        /// <summary>All that it is, with the events that have not been taken.</summary>
        public byte[] Save()
        {
            RawBuffer save;
            lock (resource) Native.loiter_world_save(Pointer, out save).Check();
            return Take(save);
        }

        /// <summary>
        /// Becomes the world that was saved, with the same handles and tickets, under its own program.
        /// </summary>
        public IReadOnlyList<Adjustment> Restore(byte[] save)
        {
            lock (resource)
            {
                Native.loiter_world_restore(
                    Pointer, Checks.NotNull(save, nameof(save)), save.Size(), out RawReport report).Check();
                return Adjustments(report);
            }
        }

        /// <summary>Goes on under another program. What the edit does not touch is undisturbed.</summary>
        public IReadOnlyList<Adjustment> Reload(LoiterProgram program)
        {
            lock (resource) lock (Checks.NotNull(program, nameof(program)).Resource)
            {
                Native.loiter_world_reload(Pointer, program.Resource.Pointer, out RawReport report).Check();
                return Adjustments(report);
            }
        }

        /// <summary>
        /// Some locations with their props, and some actors, with their facts, routines and scenes. Null means none.
        /// </summary>
        public byte[] SavePart(LocationId[] locations, ActorId[] actors)
        {
            RawBuffer save;
            lock (resource) fixed (LocationId* places = locations) fixed (ActorId* people = actors)
            {
                Native.loiter_world_save_part(
                    Pointer, places, locations.Size(), people, actors.Size(), out save).Check();
            }
            return Take(save);
        }

        /// <summary>Adds what SavePart saved, under new handles.</summary>
        public Restored RestorePart(byte[] save)
        {
            lock (resource)
            {
                Native.loiter_world_restore_part(
                    Pointer, Checks.NotNull(save, nameof(save)), save.Size(), out RawRestored raw).Check();
                return RestoredOf(raw);
            }
        }

        /// <summary>The same, but it first lives through the time since it was saved, or at most so much.</summary>
        public Restored RestorePartAndCatchUp(byte[] save, TimeSpan atMost)
        {
            lock (resource)
            {
                Native.loiter_world_restore_part_and_catch_up(
                    Pointer, Checks.NotNull(save, nameof(save)), save.Size(), Nanoseconds(atMost, nameof(atMost)),
                    out RawRestored raw).Check();
                return RestoredOf(raw);
            }
        }

        /// <summary>Begins to record every call, for <c>loiter replay</c>.</summary>
        public void StartRecording() => Set(Option.Recording, true);

        /// <summary>Writes what has been recorded since the last call. Until then it piles up.</summary>
        public void TakeRecording(Stream file)
        {
            Checks.NotNull(file, nameof(file));
            lock (resource)
            {
                Native.loiter_world_take_recording(Pointer, out IntPtr bytes, out UIntPtr size).Check();
                int count = size.ToInt();
                if (count == 0) return;
                if (count > recording.Length) recording = new byte[Math.Max(count, 2 * recording.Length)];
                Marshal.Copy(bytes, recording, 0, count);
                file.Write(recording, 0, count);
            }
        }

        /// <summary>Ends the recording, and drops what has not been taken.</summary>
        public void StopRecording() => Set(Option.Recording, false);

        static byte[] Take(RawBuffer buffer)
        {
            try
            {
                var bytes = new byte[buffer.Size.ToInt()];
                Marshal.Copy(buffer.Data, bytes, 0, bytes.Length);
                return bytes;
            }
            finally
            {
                Native.loiter_buffer_free(ref buffer);
            }
        }

        static Restored RestoredOf(RawRestored raw) => new Restored
        {
            Locations = Renewals(raw.Locations, raw.LocationCount, handle => (LocationId)handle),
            Props = Renewals(raw.Props, raw.PropCount, handle => (PropId)handle),
            Actors = Renewals(raw.Actors, raw.ActorCount, handle => (ActorId)handle),
            Adjustments = Adjustments(raw.Report),
        };

        static Adjustment[] Adjustments(RawReport report)
        {
            var adjustments = new Adjustment[report.AdjustmentCount.ToInt()];
            for (int i = 0; i < adjustments.Length; i++)
            {
                RawAdjustment raw = report.Adjustments[i];
                adjustments[i] =
                    new Adjustment { Kind = raw.Kind, Name = raw.Name, NewName = raw.NewName, Subject = raw.Subject };
            }
            return adjustments;
        }

        static Dictionary<T, T> Renewals<T>(RawRenewal* renewals, UIntPtr count, Func<ulong, T> id)
        {
            var now = new Dictionary<T, T>();
            for (int i = 0; i < count.ToInt(); i++) now[id(renewals[i].Before)] = id(renewals[i].Now);
            return now;
        }
    }
}
