using Loiter;
using UnityEngine;

/// <summary>
/// Plays a script at this object's position. Make one with <c>loiter new bench</c>, and build it with
/// <c>loiter build bench -o Assets/bench.bytes --symbols Assets/symbols.bytes</c>. Each action is logged,
/// and lasts two seconds.
/// </summary>
public sealed class LoiterBench : MonoBehaviour
{
    public TextAsset bytecode, symbols;
    public string script = "bench";
    public string propKind = "seat";
    public float radius = 15;
    public Transform[] props;
    public Transform[] actors;

    LoiterProgram program;
    LoiterWorld world;
    ActorId[] ids;

    // By actor index, which is below the number of actors as long as none is added later.
    Ticket[] playing;
    float[] endsAt;

    void OnEnable()
    {
        program = new LoiterProgram(bytecode.bytes, symbols.bytes);
        world = new LoiterWorld(program, seed: 1);
        LocationId here = world.AddLocation(transform.position, radius, Ids.NameOf(script));
        foreach (Transform prop in props) world.AddProp(here, Ids.NameOf(propKind), prop.position);

        ids = new ActorId[actors.Length];
        playing = new Ticket[actors.Length];
        endsAt = new float[actors.Length];
        for (int i = 0; i < actors.Length; i++) ids[i] = world.AddActor(actors[i].position);
    }

    void Update()
    {
        for (int i = 0; i < actors.Length; i++)
        {
            world.Move(ids[i], actors[i].position);
            if (playing[i] != Ticket.None && Time.time >= endsAt[i]) world.Finish(playing[i]);
        }
        world.Tick(Time.deltaTime);
        foreach (LoiterEvent happened in world.TakeEvents())
        {
            int actor = happened.Actor.Index();
            switch (happened.Kind)
            {
                case EventKind.Started:
                    // A game would switch on happened.Name, with the constants from `--emit csharp`.
                    Debug.Log($"Actor {actor} starts {program.Spelling(happened.Name)}");
                    playing[actor] = happened.Ticket;
                    endsAt[actor] = Time.time + 2;
                    break;
                case EventKind.Finished:
                case EventKind.Failed:
                case EventKind.Cancelled:
                    playing[actor] = Ticket.None;
                    break;
            }
        }
    }

    void OnDisable()
    {
        world?.Dispose();
        program?.Dispose();
    }
}
