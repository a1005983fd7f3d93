using System;
using System.IO;
using System.Linq;
using Loiter;
using static StallNames;

/// <summary>Every method, used as it should be.</summary>
sealed class Calls : Stall
{
    public void IdsAreThoseOfTheConstants()
    {
        Expect(Ids.NameOf("OFFER") == Actions.Offer && Ids.LineOf("cry.buns") == Lines.CryBuns);
        Expect(Ids.NameOf("cafe\u0301") == Ids.NameOf("CAF\u00c9"));
        Expect(program.Scripts().Single() == Scripts.Stall);
        Expect(program.Spelling(Actions.Offer) == "offer" && program.Spelling(Name.None) == null);
        Expect(Reason.BelowMin.Word() == "below-min");
    }

    public void AnActionComesWholeAndOutlastsOtherCalls()
    {
        LoiterEvent offer = Take(EventKind.Started);
        Expect(world.RunningActions().Single().Ticket == offer.Ticket);
        Expect(world.Finish(offer.Ticket) && !world.Fail(offer.Ticket));
        Expect(offer.Name == Actions.Offer && offer.Actor == seller && offer.Location == location);
        Value[] args = { table, seller, Symbols.Bun, 2.5, Ids.TextOf("Fresh"), Lines.CryBuns };
        Expect(offer.Args.ToArray().SequenceEqual(args));
        Expect(offer.Modifiers.Select(it => it.Name).SequenceEqual(new[] { Modifiers.Loudly, Modifiers.Volume }));
        Expect(offer.Modifiers[0].Args.Count == 0 && offer.Modifiers[1].Args[0] == 3);
        Expect(program.Place(offer.Site).StartsWith("stall.rules:"));
    }

    public void ALargeBatchKeepsEachEventsArguments()
    {
        for (int i = 0; i < 200; i++) world.Finish(world.ActorInfo(seller).Ticket);
        LoiterEvent[] offers = world.TakeEvents().Where(it => it.Kind == EventKind.Started).ToArray();
        Expect(offers.Length == 201);
        Expect(offers.All(it => it.Args[0].Prop == table && it.Modifiers[1].Args[1].Symbol == Symbols.High));
    }

    public void LinesHaveWordsIdsAndTranslations()
    {
        Expect(program.Text(Lines.CryBuns) == "Hot buns!" && program.LineId(Lines.CryBuns) == "cry.buns");
        using (var french = new LoiterLanguage(File.ReadAllBytes("fr.lang")))
        {
            Expect(french.Text(Lines.CryBuns) == "Brioches dor\u00e9es !" && french.Text(TextId.None) == null);
        }
    }

    public void OptionsBringMoreEvents()
    {
        world.SetTracing(true);
        world.SetChecking(true);
        world.FinishAll(new[] { Take(EventKind.Started).Ticket, Ticket.None }, 1);
        Expect(Take(EventKind.Fired).Actor == seller);
        world.SetCounter(location, new Term(Counters.Stock, Symbols.Bun), 101);
        world.Tick(0.25);
        world.Tick(TimeSpan.FromSeconds(1));
        Expect(Take(EventKind.Fault).Reason == Reason.Never);
        Expect(world.Now == TimeSpan.FromSeconds(1.25) && world.NextDue == null);
    }

    public void TakingAScriptAwayEndsItsScene()
    {
        world.SetScripts(location, Scripts.Stall);
        Expect(world.ActorInfo(seller).Role == Roles.Seller);
        world.SetScripts(location);
        Expect(world.ActorInfo(seller).Role != Roles.Seller);
    }

    public void WhatIsSetCanBeReadBack()
    {
        world.Move(seller, new Vec3(4, 5, 6));
        world.Move(table, new Vec3(7, 8, 9));
        world.Move(location, new Vec3(1, 0, 0), 20);
        world.Face(seller, new Vec3(1, 0, 0));
        world.Face(table, new Vec3(0, 1, 0));
        world.SetTags(seller, Tags.Child);
        world.SetCasting(seller, Casting.Assigned, location);
        world.AddProp(location, Props.Table, Origin);

        ActorInfo actor = world.ActorInfo(seller);
        Expect(actor.Position.Z == 6 && actor.Role == Roles.Seller && actor.State == States.Selling);
        Expect(actor.Casting == Casting.Assigned && actor.Assigned == location && actor.Tags.Single() == Tags.Child);
        LocationInfo place = world.LocationInfo(location);
        Expect(place.Position.X == 1 && place.Radius == 20 && place.IsPlaying && place.Script == Scripts.Stall);
        Expect(place.Cast.Single() == seller && place.Props[0].Position.Y == 8 && place.Props[1].Kind == Props.Table);
        Expect(world.Contents().Actors.Single() == seller && world.Contents().Locations.Single() == location);
    }

    public void ASpawnerLearnsWhoIsWanted()
    {
        world.AddProp(world.AddLocation(new Vec3(3, 12, 0), 1, Scripts.Stall), Props.Table, Origin);
        Slice<Vacancy> free = world.Vacancies(new Vec3(3, 4, 0), 10);
        Expect(free.Select(it => it.Distance).SequenceEqual(new[] { 5.0, 8.0 }));
        Expect(free[0].Role == Roles.Buyer && free[0].Room == 3 && free[0].IsPlaying);
        Expect(world.TakeOut(seller) && !world.Stop(location));
        Vacancy wanted = world.Shortages(location).Single();
        Expect(wanted.Role == Roles.Seller && wanted.Needed == 1 && wanted.Location == location);
        Expect(wanted.RequiredTags.Single() == Tags.Staff && wanted.ForbiddenTags.Single() == Tags.Child);
    }

    public void FactsAndCountersChange()
    {
        var stock = new Term(Counters.Stock, Symbols.Bun);
        Value[] entry = { 0, 1.5, seller, table, Symbols.Bun };
        Expect(world.AddToCounter(location, stock, 6) && world.Counter(location, stock) == 10);
        Expect(world.Raise(location, new Term(Facts.Ledger, entry)));
        Expect(world.Facts(location).Single(fact => fact.Name == Counters.Stock).Count == 10);
        Fact ledger = world.Facts(location).Single(fact => fact.Count == null);
        Expect(ledger.Args.SequenceEqual(entry) && world.Consume(location, new Term(ledger.Name, ledger.Args)));
        Expect(world.Raise(Holder.World, new Term(Facts.Weather, Symbols.High)));
        Expect(world.Holds(Holder.World, new Term(Facts.Weather, Value.Any)));
        Expect(!world.Holds(Holder.World, new Term(Facts.Weather, Symbols.Bun)));
        var four = new Term(Facts.Ledger, 1, 2, 3, 4);
        Expect(Enumerable.Range(0, four.Count).Select(i => four[i].Number).SequenceEqual(new[] { 1.0, 2, 3, 4 }));
    }

    public void HarmMakesAnActorAngry()
    {
        ActorId thief = world.AddActor(Origin);
        world.Appraise(seller, Counters.Paid, -0.5, cause: thief, certainty: 0.5);
        Expect(Math.Abs(world.Feeling(seller, Emotion.Anger, thief) - 0.2) < 1e-9 && world.Mood(seller).Pleasure < 0);
        world.Appraise(seller, Counters.Paid, 0.5, isAbsolute: true);
        Expect(world.Likelihood(seller, Counters.Paid) == 0.75);
    }

    public void APartComesBackUnderNewHandles()
    {
        byte[] save = world.SavePart(new[] { location }, new[] { seller });
        world.Remove(table);
        world.Remove(location);
        Restored restored = world.RestorePart(save);
        Expect(world.LocationInfo(restored.Locations[location]).Props.Single().Prop == restored.Props[table]);
        Expect(restored.Actors[seller] != seller && restored.Adjustments.Count == 0);
    }

    public void APartCatchesUpAndIsKnownByItsKey()
    {
        world.SetKey(seller, 7);
        Expect(Throws<LoiterException>(() => world.SetKey(table, 7)).Status == Status.KeyTaken);
        byte[] save = world.SavePart(new[] { location }, new[] { seller });
        world.Remove(location);
        world.Remove(seller);
        world.Tick(TimeSpan.FromMinutes(1));
        ActorId back = world.RestorePartAndCatchUp(save, TimeSpan.FromSeconds(5)).Actors[seller];
        Expect(world.FindActor(7) == back && world.Key(back) == 7 && world.FindProp(7) == PropId.None);
    }

    public void AnEditIsReportedByAReloadAndByARestore()
    {
        byte[] save = world.Save();
        using (LoiterProgram edited = Load("edited.loiter"))
        {
            foreach (var report in new[] { world.Reload(edited), world.Restore(save) })
            {
                Adjustment reset = report.Single(it => it.Kind == AdjustmentKind.StateReset);
                Expect(reset.Actor == seller && reset.Location == LocationId.None && reset.Name == States.Selling);
                Expect(edited.Spelling(reset.NewName) == "hawking");
            }
        }
        using (var other = new LoiterProgram(File.ReadAllBytes("cafe.loiter")))
        {
            Expect(world.Reload(other).Single(it => it.Kind == AdjustmentKind.SceneEnded).Location == location);
        }
    }

    public void ARecordingIsTheSameAsThatMadeInC()
    {
        var file = new MemoryStream();
        world.StartRecording();
        for (int piece = 0; piece < 3; piece++)
        {
            world.Finish(Take(EventKind.Started).Ticket);
            world.TakeRecording(file);
        }
        world.StopRecording();
        world.Tick(1);
        world.TakeRecording(file);
        Expect(file.ToArray().SequenceEqual(File.ReadAllBytes("c.recording")));
    }
}
