using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;
using Loiter;
using static StallNames;

/// <summary>No misuse is a crash, and no frame makes garbage.</summary>
sealed class Safety : Stall
{
    public void AFrameAllocatesNothing()
    {
        var tickets = new Ticket[1];
        world.StartRecording();
        for (int frame = 0; frame < 10; frame++) PlayFrame(tickets);

        long before = GC.GetAllocatedBytesForCurrentThread();
        int letters = 0;
        for (int frame = 0; frame < 2000; frame++) letters += PlayFrame(tickets);
        long after = GC.GetAllocatedBytesForCurrentThread();
        Expect(after == before && letters > 2000);

        // The measure does notice a single small object.
        GC.KeepAlive(new byte[1]);
        Expect(GC.GetAllocatedBytesForCurrentThread() > after);
    }

    int PlayFrame(Ticket[] tickets)
    {
        var order = new Term(Facts.Ordered, Symbols.Bun);
        var stock = new Term(Counters.Stock, Symbols.Bun);
        world.Move(seller, Origin);
        world.Face(seller, new Vec3(1, 0, 0));
        world.Raise(location, order);
        world.SetCounter(location, stock, world.Counter(location, stock) + 1);
        world.Appraise(seller, Counters.Paid, world.Mood(seller).Pleasure > 0 ? -0.01 : 0.01);
        world.Tick(1 / 60.0);
        int seen = world.Facts(location).Count + world.Vacancies(Origin, 9).Count + world.Shortages(location).Count;
        seen += world.Contents().Actors.Count + world.LocationInfo(location).Props.Count + world.RunningActions().Count;
        Expect(seen > 0 && world.Holds(location, order) && world.Consume(location, order));
        Expect(world.Feeling(seller, Emotion.Hope) >= 0 && world.Now.Ticks > 0);
        Expect(world.ActorInfo(seller).Tags.Count == 1);
        int letters = 0;
        foreach (LoiterEvent happened in world.TakeEvents())
        {
            letters += happened.Reason.Word().Length;
            foreach (Value value in happened.Args)
            {
                if (value.Kind == ValueKind.Text) letters += program.Text(value.Text).Length;
            }
            if (happened.Kind == EventKind.Started) tickets[0] = happened.Ticket;
        }
        world.FinishAll(tickets, 1);
        world.TakeRecording(Stream.Null);
        return letters;
    }

    public void ARefusalHasItsStatusAndMessage()
    {
        var refusal = Throws<LoiterException>(() => world.Raise(location, Facts.Ordered));
        Expect(refusal.Status == Status.WrongArgumentCount && refusal.Message.Contains("`ordered` takes 1"));
        world.Remove(seller);
        Expect(StatusOf(() => world.Move(seller, Origin)) == Status.StaleHandle);
        Expect(StatusOf(() => world.Remove(ActorId.None)) == Status.BadArgument);
        Expect(StatusOf(() => world.Facts(default(Holder))) == Status.BadArgument);
        Expect(StatusOf(() => world.Feeling(seller, (Emotion)99)) == Status.BadArgument);
        var overlong = new Term(Facts.Ordered, new Value[99]);
        Expect(StatusOf(() => world.Holds(location, overlong)) == Status.WrongArgumentCount);
        Expect(StatusOf(() => world.Restore(new byte[0])) == Status.WrongFileKind);
        Expect(StatusOf(() => new LoiterProgram(new byte[0])) == Status.WrongFileKind);
        Expect(StatusOf(() => new LoiterLanguage(world.Save())) == Status.WrongFileKind);
    }

    static Status StatusOf(Action call) => Throws<LoiterException>(call).Status;

    public void BadArgumentsAreCaughtBeforeTheyCross()
    {
        Throws<ArgumentNullException>(() => new LoiterProgram((byte[])null));
        Throws<ArgumentNullException>(() => new LoiterWorld(null, 1));
        Throws<ArgumentNullException>(() => world.Restore(null));
        Throws<ArgumentNullException>(() => Ids.NameOf(null));
        Throws<ArgumentException>(() => Ids.NameOf("a\0b"));
        Throws<ArgumentException>(() => Ids.TextOf("\ud800"));
        Throws<ArgumentOutOfRangeException>(() => world.FinishAll(new Ticket[1], 2));
        Throws<ArgumentOutOfRangeException>(() => world.FinishAll(new Ticket[1], -1));
        Throws<ArgumentOutOfRangeException>(() => world.Tick(double.NaN));
        Throws<ArgumentOutOfRangeException>(() => world.Tick(TimeSpan.FromSeconds(-1)));
        Slice<Value> args = Take(EventKind.Started).Args;
        Throws<ArgumentOutOfRangeException>(() => args[args.Count].ToString());
        Throws<InvalidOperationException>(() => args[0].Actor.Index());
    }

    public void EveryMethodThrowsAfterDispose()
    {
        LoiterEvent offer = Take(EventKind.Started);
        var french = new LoiterLanguage(File.ReadAllBytes("fr.lang"));
        foreach (IDisposable owner in new IDisposable[] { program, french, world })
        {
            owner.Dispose();
            owner.Dispose();
            const BindingFlags own = BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly;
            foreach (MethodInfo method in owner.GetType().GetMethods(own).Where(it => it.Name != "Dispose"))
            {
                object[] arguments = method.GetParameters().Select(it => Some(it.ParameterType)).ToArray();
                Exception thrown = Throws<TargetInvocationException>(() => method.Invoke(owner, arguments));
                Expect(thrown.InnerException is ObjectDisposedException);
            }
        }
        Throws<ObjectDisposedException>(() => new LoiterWorld(program, 1));
        Expect(offer.Args[0].Prop == table);
    }

    static object Some(Type type)
    {
        if (type == typeof(Stream)) return Stream.Null;
        if (type == typeof(Func<Value, string>)) return new Func<Value, string>(value => null);
        if (type == typeof(LoiterLanguage)) return null;
        if (type == typeof(LoiterProgram)) return Load("stall.loiter");
        return type.IsArray ? Array.CreateInstance(type.GetElementType(), 0) : Activator.CreateInstance(type);
    }

    public void AWorldOutlivesItsProgramAndItsCollectedNeighbours()
    {
        for (int i = 0; i < 100; i++) new LoiterWorld(program, 1).AddActor(Origin);
        program.Dispose();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Expect(world.Finish(Take(EventKind.Started).Ticket) && Take(EventKind.Started).Name == Actions.Offer);
    }

    public void ThreadsTakeTurnsEvenWithDispose()
    {
        Parallel.For(0, 4000, i => world.AddActor(new Vec3(100 + i, 0, 0)));
        Expect(world.Contents().Actors.Distinct().Count() == 4001);
        Task saving = Task.Run(() => Throws<ObjectDisposedException>(() => { while (true) world.Save(); }));
        world.Save();
        world.Dispose();
        saving.Wait();
    }
}
