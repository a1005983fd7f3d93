using System;

namespace Loiter
{
    // Walls, sight and signals.
    public sealed unsafe partial class LoiterWorld
    {
        /// <summary>Says which axis is up, for walls, sight and points. At first it is Y in Unity, and else Z.</summary>
        public void SetUp(Up up)
        {
            lock (resource) Native.loiter_world_set_up(Pointer, up).Check();
        }

        /// <summary>Adds a straight wall, through which nobody sees at any height.</summary>
        public void AddWall(Vec3 from, Vec3 to)
        {
            lock (resource) Native.loiter_world_add_wall(Pointer, from, to).Check();
        }

        /// <summary>Removes the wall with these ends, and says whether there was one.</summary>
        public bool RemoveWall(Vec3 from, Vec3 to)
        {
            byte wasThere;
            lock (resource) Native.loiter_world_remove_wall(Pointer, from, to, out wasThere).Check();
            return wasThere != 0;
        }

        /// <summary>Sets how far an actor sees, and how wide. At first 20 metres and 120 degrees.</summary>
        public void SetSight(ActorId actor, double metres, double degrees)
        {
            lock (resource) Native.loiter_world_set_sight(Pointer, actor, metres, degrees).Check();
        }

        /// <summary>
        /// Raises an event wherever it is heard within so many metres, and gives how many scenes and routines heard it.
        /// </summary>
        public int Signal(Vec3 position, double metres, Term signal)
        {
            UIntPtr reached;
            lock (resource) fixed (Value* args = Spread(signal))
            {
                Native.loiter_world_signal(Pointer, position, metres, new RawTerm(signal, args), out reached).Check();
            }
            return (int)reached;
        }
    }
}
