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
