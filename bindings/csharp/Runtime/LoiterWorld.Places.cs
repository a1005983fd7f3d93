using System;

namespace Loiter
{
    // What a location offers, and holding it still.
    public sealed unsafe partial class LoiterWorld
    {
        readonly Pool<Name> allOffers = new Pool<Name>();

        /// <summary>Says what a location offers besides what its scripts do. It replaces an earlier call.</summary>
        public void SetOffers(LocationId location, params Name[] offers)
        {
            lock (resource) fixed (Name* first = offers)
            {
                Native.loiter_world_set_offers(Pointer, location, first, offers.Size()).Check();
            }
        }

        /// <summary>All that a location offers, by its scripts and by SetOffers.</summary>
        public Slice<Name> Offers(LocationId location)
        {
            lock (resource)
            {
                Name* first;
                Native.loiter_world_offers(Pointer, location, &first, out UIntPtr count).Check();
                allOffers.Clear();
                return allOffers.Copy(first, count);
            }
        }

        /// <summary>
        /// Pauses a location until it is released. Its actions are cancelled with the reason Paused, nobody joins
        /// or leaves but by the game's own calls, and its timers stand still.
        /// </summary>
        public void Hold(LocationId location)
        {
            lock (resource) Native.loiter_world_hold(Pointer, location).Check();
        }

        /// <summary>Lets a location go on from where it was held. Its actions start again at once.</summary>
        public void Release(LocationId location)
        {
            lock (resource) Native.loiter_world_release(Pointer, location).Check();
        }

        public bool IsHeld(LocationId location)
        {
            byte isHeld;
            lock (resource) Native.loiter_world_is_held(Pointer, location, out isHeld).Check();
            return isHeld != 0;
        }
    }
}
