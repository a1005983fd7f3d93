using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Loiter;
using static StallNames;

/// <summary>"Why not?" and replays.</summary>
sealed class Inquiries : Stall
{
    public void AFailedRuleIsPaused()
    {
        Expect(world.Why(seller).Single().Standing == Standing.Running);
        world.Fail(Take(EventKind.Started).Ticket);
        Explanation rule = world.Why(seller).Single();
        Expect(rule.Standing == Standing.Paused && rule.SecondsLeft > 0 && rule.Score == null && rule.Name == "sell");
    }

    public void ASignalIsActedOnOnceTheWallIsGone()
    {
        Vec3 there = new Vec3(0, 7, 30), left = new Vec3(-1, 0, 9), right = new Vec3(1, 0, 9);
        var field = new LoiterWorld(new LoiterProgram(File.ReadAllBytes("lookout.loiter")), 1);
        field.SetUp(Up.Y);
        ActorId ada = field.AddActor(new Vec3(0, 7, 0));
        field.SetRoutine(ada, LookoutNames.Routines.Lookout);
        field.SetSight(ada, 40, 90);
        field.AddWall(left, right);
        Expect(field.Signal(there, 30, new Term(LookoutNames.Facts.Bang, Value.At(there))) == 1);
        field.Tick(1);
        Expect(field.TakeEvents().Count == 0 && field.RemoveWall(right, left));
        field.Tick(1);
        Vec3 spot = field.TakeEvents().Single().Args[0].Point;
        Expect(spot.X == 0 && spot.Y == 7 && spot.Z == -3);
    }

    public void AReplayGivesTheEventsAndTheWorldOfTheGame()
    {
        var file = new MemoryStream();
        Ticket first = Take(EventKind.Started).Ticket;
        world.StartRecording();
        world.Finish(first);
        Ticket second = Take(EventKind.Started).Ticket;
        world.SetCounter(location, new Term(Counters.Stock, Symbols.Bun), -1);
        world.Finish(second);
        world.Tick(2);
        world.TakeRecording(file);

        var replay = new LoiterReplay(file.ToArray());
        var spoken = new List<Ticket>();
        while (replay.Step(out Slice<LoiterEvent> events))
        {
            spoken.AddRange(events.Where(it => it.Line?.Speaker == seller).Select(it => it.Ticket));
        }
        Expect(spoken.Single() == second && replay.Now == TimeSpan.FromSeconds(2));
        Obstacle obstacle = replay.CopyWorld(program).Why(seller).Single().Obstacle;
        Expect(obstacle.Part == "stock(bun) > 0" && obstacle.Sides[0].Number == -1);
        Expect(replay.CopyWorld().Why(seller).Single().Name == null);
        Expect(Throws<LoiterException>(() => new LoiterReplay(new byte[9])).Status == Status.WrongFileKind);
    }
}
