namespace Loiter
{
    /// <summary>All that is in a world. Props are listed by their locations.</summary>
    public struct Contents
    {
        public Slice<LocationId> Locations { get; internal set; }
        public Slice<ActorId> Actors { get; internal set; }
    }

    public struct ActorInfo
    {
        /// <summary>Where the game last put it, or where it has got to unseen.</summary>
        public Vec3 Position { get; internal set; }
        /// <summary>Where its innermost scene plays. If it is in none, this and the next three are None.</summary>
        public LocationId Location { get; internal set; }
        public Name Role { get; internal set; }
        public Name State { get; internal set; }
        /// <summary>Its action in that scene that the game should be playing, or None.</summary>
        public Ticket Ticket { get; internal set; }
        public Casting Casting { get; internal set; }
        /// <summary>The location to which it is assigned, or None.</summary>
        public LocationId Assigned { get; internal set; }
        public Slice<Name> Tags { get; internal set; }
        /// <summary>Whether the game has marked it unseen.</summary>
        public bool IsUnseen { get; internal set; }
    }

    public struct PropInfo
    {
        public PropId Prop { get; internal set; }
        public Name Kind { get; internal set; }
        public Vec3 Position { get; internal set; }
    }

    public struct LocationInfo
    {
        public Vec3 Position { get; internal set; }
        public double Radius { get; internal set; }
        public bool IsPlaying { get; internal set; }
        /// <summary>That of its scene, or None.</summary>
        public Name Script { get; internal set; }
        /// <summary>The scene's actors, in the order they joined.</summary>
        public Slice<ActorId> Cast { get; internal set; }
        public Slice<PropInfo> Props { get; internal set; }
    }

    // What a game can ask about the things in a world.
    public sealed unsafe partial class LoiterWorld
    {
        readonly Pool<LocationId> allLocations = new Pool<LocationId>();
        readonly Pool<ActorId> allActors = new Pool<ActorId>(), cast = new Pool<ActorId>();
        readonly Pool<Name> actorTags = new Pool<Name>();
        readonly Pool<PropInfo> props = new Pool<PropInfo>();

        /// <summary>Lists every location and actor.</summary>
        public Contents Contents()
        {
            lock (resource)
            {
                Native.loiter_world_contents(Pointer, out RawContents raw).Check();
                allLocations.Clear();
                allActors.Clear();
                for (int i = 0; i < raw.LocationCount.ToInt(); i++) allLocations.Add(raw.Locations[i]);
                return new Contents
                {
                    Locations = allLocations.Last(raw.LocationCount),
                    Actors = allActors.Copy(raw.Actors, raw.ActorCount),
                };
            }
        }

        public ActorInfo ActorInfo(ActorId actor)
        {
            lock (resource)
            {
                Native.loiter_world_actor_info(Pointer, actor, out RawActorInfo raw).Check();
                actorTags.Clear();
                return new ActorInfo
                {
                    Position = raw.Position,
                    Location = raw.Location,
                    Role = raw.Role,
                    State = raw.State,
                    Ticket = raw.Ticket,
                    Casting = raw.Casting,
                    Assigned = raw.Assigned,
                    Tags = actorTags.Copy(raw.Tags, raw.TagCount),
                    IsUnseen = raw.IsUnseen != 0,
                };
            }
        }

        public LocationInfo LocationInfo(LocationId location)
        {
            lock (resource)
            {
                Native.loiter_world_location_info(Pointer, location, out RawLocationInfo raw).Check();
                cast.Clear();
                props.Clear();
                for (RawPropInfo* prop = raw.Props; prop < raw.Props + raw.PropCount.ToInt(); prop++)
                {
                    props.Add(new PropInfo { Prop = prop->Prop, Kind = prop->Kind, Position = prop->Position });
                }
                return new LocationInfo
                {
                    Position = raw.Position,
                    Radius = raw.Radius,
                    IsPlaying = raw.IsPlaying != 0,
                    Script = raw.Script,
                    Cast = cast.Copy(raw.Cast, raw.CastCount),
                    Props = props.Last(raw.PropCount),
                };
            }
        }
    }
}
