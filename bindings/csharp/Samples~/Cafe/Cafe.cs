using System;
using System.IO;
using Loiter;
using static CafeNames;

/// <summary>The game of bindings/c/examples/cafe.c, as a console program: <c>Cafe.exe cafe.loiter SEED</c>.</summary>
sealed class Cafe
{
    const int Chairs = 6, Actors = 9;
    const ulong Frames = 7200;

    // These stand in for animations, by actor.
    readonly Ticket[] playing = new Ticket[Actors];
    readonly ulong[] lastFrame = new ulong[Actors];

    LoiterWorld world;
    LocationId terrace;
    ActorId lastGuest;
    ulong frame, dice, hash, events;

    static void Main(string[] arguments)
    {
        using (var program = new LoiterProgram(File.ReadAllBytes(arguments[0])))
        {
            new Cafe { dice = ulong.Parse(arguments[1]) }.Play(program);
        }
    }

    void Play(LoiterProgram program)
    {
        world = new LoiterWorld(program, dice);
        Populate();
        var isRaining = new Term(Facts.Weather, Symbols.Rain);
        for (; frame < Frames; frame++)
        {
            switch (frame)
            {
                case 300: world.Remove(lastGuest); break;
                case 2000: SaveAndRestore(program); break;
                case 6000: world.Raise(Holder.World, isRaining); break;
                case 6600: world.Consume(Holder.World, isRaining); break;
            }
            PlayFrame();
        }
        Console.WriteLine($"{events} events, {world.Counter(terrace, Counters.Till)} in the till, hash {hash:x16}");
        world.Dispose();
    }

    void Populate()
    {
        terrace = world.AddLocation(At(0, 0), 10, Scripts.Cafe);
        for (int chair = 0; chair < Chairs; chair++) world.AddProp(terrace, Props.Chair, At(chair, 0));
        world.AddProp(terrace, Props.Counter, At(0, 4));
        world.SetCasting(world.AddActor(At(0, 4), Tags.Staff), Casting.Assigned, terrace);
        for (int guest = 1; guest < Actors; guest++) lastGuest = world.AddActor(At(guest, -3));
    }

    void PlayFrame()
    {
        for (int actor = 0; actor < Actors; actor++)
        {
            if (playing[actor] == Ticket.None || lastFrame[actor] != frame) continue;
            if (Roll(20) == 0) world.Fail(playing[actor]);
            else world.Finish(playing[actor]);
        }
        world.Tick(0.05);
        foreach (LoiterEvent happened in world.TakeEvents())
        {
            Mix(happened);
            switch (happened.Kind)
            {
                case EventKind.Started:
                    Start(happened);
                    break;
                case EventKind.Finished:
                case EventKind.Failed:
                case EventKind.Cancelled:
                    playing[happened.Actor.Index()] = Ticket.None;
                    break;
            }
        }
    }

    void Start(LoiterEvent started)
    {
        ulong frames = 20 + Roll(60);
        switch (started.Name)
        {
            case Actions.Sit: world.Move(started.Actor, At(started.Args[0].Prop.Index(), 0)); break;
            case Actions.Eat: frames += 300; break;
        }
        playing[started.Actor.Index()] = started.Ticket;
        lastFrame[started.Actor.Index()] = frame + frames;
    }

    void SaveAndRestore(LoiterProgram program)
    {
        byte[] save = world.Save();
        world.Dispose();
        world = new LoiterWorld(program, 0);
        world.Restore(save);
    }

    static Vec3 At(double x, double y) => new Vec3(x, y, 0);

    ulong Roll(ulong sides)
    {
        dice = unchecked(dice * 6364136223846793005 + 1);
        return (dice >> 33) % sides;
    }

    void Mix(ulong number) => hash = unchecked((hash ^ number) * 0x100000001b3);

    void Mix(LoiterEvent happened)
    {
        events++;
        Mix(frame);
        Mix((ulong)happened.Kind);
        Mix((ulong)happened.Ticket);
        Mix((ulong)happened.Actor.Index());
        Mix((ulong)happened.Name);
        Mix(happened.Site.Cell);
        foreach (char letter in happened.Reason.Word()) Mix(letter);
        Mix(happened.Args);
        foreach (Modifier modifier in happened.Modifiers)
        {
            Mix((ulong)modifier.Name);
            Mix(modifier.Args);
        }
    }

    void Mix(Slice<Value> values)
    {
        foreach (Value value in values)
        {
            Mix((ulong)value.Kind);
            switch (value.Kind)
            {
                case ValueKind.Number: Mix((ulong)(long)(value.Number * 1000)); break;
                case ValueKind.Symbol: Mix((ulong)value.Symbol); break;
                case ValueKind.Text: Mix((ulong)value.Text); break;
                case ValueKind.Actor: Mix((ulong)value.Actor.Index()); break;
                case ValueKind.Prop: Mix((ulong)value.Prop.Index()); break;
            }
        }
    }
}
