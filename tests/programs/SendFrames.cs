// As consumer/send_frames.c, through the C# binding.
using System;
using System.IO;
using Glitchwatch;

static class SendFrames
{
    static int Main(string[] arguments)
    {
        var pixels = new byte[320 * 240 * 3];
        using (var file = File.OpenRead(arguments[1]))
        using (var stream = new GameStream(arguments[0], name: "spel på C#", wantScores: true))
        {
            for (int index = 0; file.Read(pixels, 0, pixels.Length) > 0; ++index)
                stream.Submit(pixels, 320, 240, PixelFormat.Rgb, 1 + index / 30.0, context: "level=1");
            if (!stream.Flush(100) || stream.GetStatus().Dropped != 0) return 1;
            while (stream.Poll(out Result result))
            {
                if (result.Kind == ResultKind.Score) Console.WriteLine(FormattableString.Invariant($"score {result.Regularity}"));
                if (result.Kind == ResultKind.EventClosed) Console.WriteLine($"event {result.FirstFrame} {result.Look}");
            }
        }
        return 0;
    }
}
