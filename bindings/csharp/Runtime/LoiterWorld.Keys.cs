namespace Loiter
{
    // The game's own numbers for things, by which parts know them again.
    public sealed unsafe partial class LoiterWorld
    {
        /// <summary>
        /// Gives an actor a number of your own, or with 0 takes that away. A fact in a part that names a thing
        /// with a key is about whatever has that key when the part comes back.
        /// </summary>
        public void SetKey(ActorId actor, ulong key) => SetKeyOf((ulong)actor, key);

        public void SetKey(PropId prop, ulong key) => SetKeyOf((ulong)prop, key);

        public void SetKey(LocationId location, ulong key) => SetKeyOf((ulong)location, key);

        /// <summary>An actor's key, or 0 if it has none.</summary>
        public ulong Key(ActorId actor) => KeyOf((ulong)actor);

        public ulong Key(PropId prop) => KeyOf((ulong)prop);

        public ulong Key(LocationId location) => KeyOf((ulong)location);

        /// <summary>The actor that has a key, or None.</summary>
        public ActorId FindActor(ulong key) => (ActorId)Find(key, 1);

        public PropId FindProp(ulong key) => (PropId)Find(key, 2);

        public LocationId FindLocation(ulong key) => (LocationId)Find(key, 3);

        void SetKeyOf(ulong handle, ulong key)
        {
            lock (resource) Native.loiter_world_set_key(Pointer, handle, key).Check();
        }

        ulong KeyOf(ulong handle)
        {
            ulong key;
            lock (resource) Native.loiter_world_key(Pointer, handle, out key).Check();
            return key;
        }

        // A handle has its kind in its top bits.
        ulong Find(ulong key, ulong kind)
        {
            ulong handle;
            lock (resource) Native.loiter_world_find_key(Pointer, key, out handle).Check();
            return handle >> 48 == kind ? handle : 0;
        }
    }
}
