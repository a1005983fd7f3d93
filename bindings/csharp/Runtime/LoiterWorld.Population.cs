namespace Loiter
{
    // Adding, moving, casting and removing.
    public sealed unsafe partial class LoiterWorld
    {
        /// <summary>Adds a location that offers scripts to the actors within its radius.</summary>
        public LocationId AddLocation(Vec3 position, double radius, params Name[] scripts)
        {
            LocationId location;
            lock (resource) fixed (Name* first = scripts)
            {
                Native.loiter_world_add_location(
                    Pointer, position, radius, first, scripts.Size(), out location).Check();
            }
            return location;
        }

        /// <summary>Replaces what a location offers. If its scene is of another script, everyone leaves.</summary>
        public void SetScripts(LocationId location, params Name[] scripts)
        {
            lock (resource) fixed (Name* first = scripts)
            {
                Native.loiter_world_set_scripts(Pointer, location, first, scripts.Size()).Check();
            }
        }

        /// <summary>Gives a location a prop.</summary>
        public PropId AddProp(LocationId location, Name kind, Vec3 position)
        {
            PropId prop;
            lock (resource) Native.loiter_world_add_prop(Pointer, location, kind, position, out prop).Check();
            return prop;
        }

        /// <summary>Adds an actor, which may be cast from the next tick on.</summary>
        public ActorId AddActor(Vec3 position, params Name[] tags)
        {
            ActorId actor;
            lock (resource) fixed (Name* first = tags)
            {
                Native.loiter_world_add_actor(Pointer, position, first, tags.Size(), out actor).Check();
            }
            return actor;
        }

        /// <summary>Sets an actor's position. Walking away does not take it out of its scene.</summary>
        public void Move(ActorId actor, Vec3 position) => MoveHandle((ulong)actor, position);

        public void Move(PropId prop, Vec3 position) => MoveHandle((ulong)prop, position);

        /// <summary>Moves a location and sets its radius. Its props stay where they are.</summary>
        public void Move(LocationId location, Vec3 position, double radius)
        {
            lock (resource) Native.loiter_world_move_location(Pointer, location, position, radius).Check();
        }

        /// <summary>Sets the direction in which it faces. Until then, everything is in front of it.</summary>
        public void Face(ActorId actor, Vec3 direction) => FaceHandle((ulong)actor, direction);

        public void Face(PropId prop, Vec3 direction) => FaceHandle((ulong)prop, direction);

        /// <summary>Despawns it. Actions that name it fail, and facts that name it go.</summary>
        public void Remove(ActorId actor) => RemoveHandle((ulong)actor);

        public void Remove(PropId prop) => RemoveHandle((ulong)prop);

        /// <summary>Removes a location with its props and facts. Its scene's actors leave at once.</summary>
        public void Remove(LocationId location) => RemoveHandle((ulong)location);

        /// <summary>Replaces an actor's tags. It keeps a role that it already has.</summary>
        public void SetTags(ActorId actor, params Name[] tags)
        {
            lock (resource) fixed (Name* first = tags)
            {
                Native.loiter_world_set_tags(Pointer, actor, first, tags.Size()).Check();
            }
        }

        /// <summary>Says where an actor may be cast. Only Assigned takes a location.</summary>
        public void SetCasting(ActorId actor, Casting casting, LocationId location = LocationId.None)
        {
            lock (resource) Native.loiter_world_set_casting(Pointer, actor, casting, location).Check();
        }

        /// <summary>Makes an actor leave its scene, and says whether it was in one.</summary>
        public bool TakeOut(ActorId actor)
        {
            byte wasCast;
            lock (resource) Native.loiter_world_take_out(Pointer, actor, out wasCast).Check();
            return wasCast != 0;
        }

        /// <summary>
        /// Begins closing a scene, or if it is closing, makes everyone leave. False if there is none.
        /// </summary>
        public bool Stop(LocationId location)
        {
            byte wasPlaying;
            lock (resource) Native.loiter_world_stop(Pointer, location, out wasPlaying).Check();
            return wasPlaying != 0;
        }

        void MoveHandle(ulong handle, Vec3 position)
        {
            lock (resource) Native.loiter_world_move(Pointer, handle, position).Check();
        }

        void FaceHandle(ulong handle, Vec3 direction)
        {
            lock (resource) Native.loiter_world_face(Pointer, handle, direction).Check();
        }

        void RemoveHandle(ulong handle)
        {
            lock (resource) Native.loiter_world_remove(Pointer, handle).Check();
        }
    }
}
