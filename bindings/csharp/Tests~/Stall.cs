using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using Loiter;
using static StallNames;

/// <summary>
/// Each public method of a subclass is a test, and gets a stall of its own whose seller has been cast. They run
/// in a folder where .ci/bindings has built stall.rules, and an edit of it.
/// </summary>
abstract class Stall
{
    protected static readonly Vec3 Origin = new Vec3(0, 0, 0);

    protected readonly LoiterProgram program = Load("stall.loiter");
    protected readonly LoiterWorld world;
    protected readonly LocationId location;
    protected readonly PropId table;
    protected readonly ActorId seller;

    protected Stall()
    {
        world = new LoiterWorld(program, 1);
        location = world.AddLocation(Origin, 5, Scripts.Stall);
        table = world.AddProp(location, Props.Table, new Vec3(1, 2, 3));
        seller = world.AddActor(Origin, Tags.Staff);
        world.Tick(0);
    }

    static void Main()
    {
        const BindingFlags own = BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly;
        foreach (Type suite in typeof(Stall).Assembly.GetTypes().Where(type => type.BaseType == typeof(Stall)))
        {
            foreach (MethodInfo test in suite.GetMethods(own))
            {
                test.Invoke(Activator.CreateInstance(suite), null);
                Console.WriteLine($"ok {suite.Name}.{test.Name}");
            }
        }
    }

    protected static LoiterProgram Load(string path) =>
        new LoiterProgram(File.ReadAllBytes(path), File.ReadAllBytes(path + ".sym"));

    protected LoiterEvent Take(EventKind kind) => world.TakeEvents().Last(happened => happened.Kind == kind);

    protected static void Expect(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Exception($"The expectation on line {line} does not hold.");
    }

    protected static T Throws<T>(Action call, [CallerLineNumber] int line = 0) where T : Exception
    {
        try
        {
            call();
        }
        catch (T exception)
        {
            return exception;
        }
        throw new Exception($"The call on line {line} throws no {typeof(T).Name}.");
    }
}
