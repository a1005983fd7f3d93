// As much of Unity's API as the package and its sample use, so that they can at least be type-checked.
namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z)
        {
            this.x = x;
            this.y = y;
            this.z = z;
        }
    }

    public abstract class Transform { public abstract Vector3 position { get; } }

    public abstract class TextAsset { public abstract byte[] bytes { get; } }

    public class MonoBehaviour { public Transform transform { get; } }

    public static class Time { public static float time, deltaTime; }

    public static class Debug { public static void Log(object message) => System.Console.WriteLine(message); }
}
