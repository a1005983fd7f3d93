using System;
using System.Linq;
using Loiter;
using static HamletNames;

/// <summary>Every method about lives. Ada has begun to stroll, 14 m from the inn and 28 m from home.</summary>
sealed class Lives : Stall
{
    readonly LoiterProgram scripts = Load("hamlet.loiter");
    readonly LoiterWorld hamlet;
    readonly LocationId inn, cottage;
    readonly ActorId ada;

    public Lives()
    {
        hamlet = new LoiterWorld(scripts, 1);
        inn = hamlet.AddLocation(new Vec3(14, 0, 0), 2, Scripts.Inn);
        cottage = hamlet.AddLocation(new Vec3(0, 28, 0), 2, Scripts.Cottage);
        ada = AddVillager();
        hamlet.Raise(ada, new Term(Facts.Home, ada, cottage));
        hamlet.Tick(0);
    }

    public void ARoutineIsSuspendedResumedAndTakenAway()
    {
        LoiterEvent stroll = Last(EventKind.Started);
        RoutineInfo info = hamlet.RoutineInfo(ada);
        Expect(stroll.Name == Actions.Stroll && stroll.Location == LocationId.None && stroll.Cause == null);
        Expect(info.Script == Routines.Villager && info.State == States.Default && info.Ticket == stroll.Ticket);
        Expect(scripts.IsRoutine(Routines.Villager) && !scripts.IsRoutine(Scripts.Inn));
        Expect(hamlet.SuspendRoutine(ada) && hamlet.RoutineInfo(ada).IsSuspended);
        Expect(Last(EventKind.Cancelled).Reason == Reason.Paused && hamlet.ResumeRoutine(ada));
        hamlet.Tick(0);
        Expect(Last(EventKind.Started).Name == Actions.Stroll);
        hamlet.SetRoutine(ada, Name.None);
        Expect(hamlet.RoutineInfo(ada).Script == Name.None && !hamlet.SuspendRoutine(ada));
    }

    public void AVisitIsUnderWayAboveWhatItPaused()
    {
        Starve(ada);
        LoiterEvent walk = Last(EventKind.Started);
        Expect(walk.Name == Actions.GoTo && walk.Args[0].Location == inn && walk.Args[0] == inn);
        hamlet.Finish(walk.Ticket);
        hamlet.Tick(0);
        Slice<UnderWay> rules = hamlet.UnderWay(ada);
        Expect(rules.Select(it => it.Action).SequenceEqual(new[] { Actions.Stroll, Name.None, Actions.Eat }));
        Expect(rules[0].IsPaused && !rules[1].IsPaused && rules[1].Site.Cell == walk.Site.Cell);
        Expect(rules[1].Visits == inn && rules[1].Location == LocationId.None && rules[2].Location == inn);
    }

    public void AHeldInnSendsPeopleToWhatTheGameOffers()
    {
        hamlet.SetTracing(true);
        hamlet.Hold(inn);
        Starve(ada);
        hamlet.SetOffers(cottage, Offers.Meal);
        hamlet.Tick(0);
        var events = hamlet.TakeEvents().ToList();
        Expect(hamlet.IsHeld(inn) && events.Single(it => it.Kind == EventKind.TurnedAway).Reason == Reason.Held);
        Expect(hamlet.Offers(cottage).Single() == Offers.Meal && events.Last().Args[0] == cottage);
        hamlet.Release(inn);
        Expect(!hamlet.IsHeld(inn));
    }

    public void TheGameSetsTheDay()
    {
        hamlet.DayLength = TimeSpan.FromMinutes(4);
        hamlet.SetTimeOfDay(3, 23);
        hamlet.Tick(15);
        Expect(hamlet.Day == 4 && hamlet.Hour == 0.5 && hamlet.DayLength.TotalSeconds == 240);
        Expect(Last(EventKind.Started).Args[0] == cottage);
    }

    public void TheUnseenComeBackInMidAction()
    {
        hamlet.SetSpeed(ada, 2);
        hamlet.SetUnseen(ada, true);
        Expect(Last(EventKind.Cancelled).Reason == Reason.Unseen);
        Starve(ada);
        hamlet.Tick(3);
        ActorInfo info = hamlet.ActorInfo(ada);
        Expect(info.IsUnseen && Math.Abs(info.Position.X - 6) < 1e-6 && hamlet.TakeEvents().Count == 0);
        hamlet.SetUnseen(ada, false);
        LoiterEvent walk = Last(EventKind.Started);
        Expect(walk.Name == Actions.GoTo && walk.Elapsed == 3 && hamlet.Speed(ada) == 2);
    }

    public void ASkipIsTheSameWholeOrInSlices()
    {
        byte[] before = hamlet.Save();
        hamlet.Skip(TimeSpan.FromMinutes(15));
        byte[] whole = hamlet.Save();
        Expect(hamlet.Hour == 23 && Last(EventKind.Joined).Reason == Reason.Seen);
        hamlet.Restore(before);
        hamlet.StartSkip(TimeSpan.FromMinutes(15));
        Expect(hamlet.SkipLeft == TimeSpan.FromMinutes(15));
        int slices = 1;
        while (!hamlet.ContinueSkip(1)) slices++;
        Expect(slices > 5 && hamlet.SkipLeft == null && hamlet.Save().SequenceEqual(whole));
    }

    public void ABudgetSpreadsWorkOverTicks()
    {
        hamlet.TakeEvents();
        for (int i = 0; i < 5; i++) AddVillager();
        hamlet.Budget = 2;
        hamlet.Tick(0.01);
        Expect(hamlet.TakeEvents().Count == 2 && hamlet.Budget == 2);
    }

    public void AskingAllocatesNothing()
    {
        Ask();
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int frame = 0; frame < 100; frame++) Ask();
        Expect(GC.GetAllocatedBytesForCurrentThread() == before);
    }

    public void MistakesAndLossesAreReported()
    {
        Expect(Throws<LoiterException>(() => hamlet.SetRoutine(ada, Scripts.Inn)).Status == Status.NotARoutine);
        Expect(Throws<LoiterException>(() => hamlet.SetScripts(inn, Routines.Villager)).Status == Status.NotAScene);
        Expect(Throws<LoiterException>(() => hamlet.Skip(TimeSpan.FromDays(31))).Status == Status.OutOfRange);
        Throws<ArgumentOutOfRangeException>(() => hamlet.Skip(TimeSpan.FromSeconds(-1)));
        Throws<ArgumentOutOfRangeException>(() => hamlet.ContinueSkip(-1));
        Adjustment lost = hamlet.Reload(program).Single(it => it.Kind == AdjustmentKind.RoutineMissing);
        Expect(lost.Actor == ada && lost.Name == Routines.Villager);
    }

    void Ask()
    {
        Expect(hamlet.UnderWay(ada).Count == 1 && hamlet.Offers(inn).Count == 2 && hamlet.SkipLeft == null);
        Expect(hamlet.Hour == 8 && !hamlet.RoutineInfo(ada).IsSuspended);
    }

    ActorId AddVillager()
    {
        ActorId actor = hamlet.AddActor(Origin);
        hamlet.SetRoutine(actor, Routines.Villager);
        return actor;
    }

    void Starve(ActorId actor)
    {
        hamlet.SetCounter(actor, new Term(Counters.Hunger, actor), 1);
        hamlet.Tick(0);
    }

    LoiterEvent Last(EventKind kind) => hamlet.TakeEvents().Last(happened => happened.Kind == kind);
}
