using System.IO;
using System.Linq;
using Loiter;
using static BakeryNames;

/// <summary>Lines, plans and roles. Ada has begun to boast.</summary>
sealed class Bakery : Stall
{
    readonly LoiterWorld bakery = new LoiterWorld(Load("bakery.loiter"), 1);
    readonly ActorId ada;

    public Bakery()
    {
        bakery.AddLocation(Origin, 5, Scripts.Bakery);
        ada = bakery.AddActor(Origin, Tags.Female);
        bakery.Tick(0);
    }

    public void ALineIsFilledIn()
    {
        var events = bakery.TakeEvents();
        Line line = events.Single(it => it.Line != null).Line.Value;
        Expect(line.Speaker == ada && line.Variables[1].Value.Number == 3);
        Expect(bakery.Fill(line, value => value == ada ? "Ada" : null) == "Ada bakes 3 loaves an hour.");
        Expect(bakery.Fill(line, value => null) == "{Me} bakes 3 loaves an hour.");
        using (var czech = new LoiterLanguage(File.ReadAllBytes("cs.lang")))
        {
            Expect(bakery.Fill(line, value => "Růžena", czech) == "Růžena upekla 3 bochníky.");
        }
    }

    public void ANewBakerFollowsAPlan()
    {
        bakery.Finish(bakery.TakeEvents().Last().Ticket);
        Expect(bakery.TakeEvents().Single(it => it.Kind == EventKind.RoleChanged).Name == Roles.Baker);
        var rules = bakery.UnderWay(ada);
        Expect(rules.Select(it => it.Caller).SequenceEqual(new int?[] { null, 0, 1 }) && rules[0].Task != Name.None);
        Expect(bakery.Plan(ada, 1).Select(it => it.Cost).SequenceEqual(new[] { 2, 0.5 }));
        Expect(bakery.Plan(ada, 1)[0].HasBegun && bakery.Plan(ada, 0).Count == 0);
    }
}
