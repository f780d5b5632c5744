// The C API of glitchwatch.h for C# and Unity. It needs libglitchwatch.so or glitchwatch.dll, and no
// unsafe code. That header says what each call promises.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Glitchwatch
{
    public enum PixelFormat { Gray = 1, Rgb, Bgr, Rgba, Bgra }

    public enum ResultKind { Score = 1, EventOpened, EventClosed }

    [StructLayout(LayoutKind.Sequential)]
    public struct Result
    {
        internal uint size;
        public ResultKind Kind;
        public long FirstFrame, LastFrame;
        public double StartTime, EndTime, Regularity, Severity, Left, Top, Right, Bottom;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 32)] byte[] inspector;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 96)] byte[] look;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 208)] byte[] category;

        public string Inspector => Native.Text(inspector);
        public string Look => Native.Text(look);
        public string Category => Native.Text(category);
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Status
    {
        internal uint size;
        int connected;
        public long Submitted, Scored, Dropped;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 256)] byte[] error;

        public bool Connected => connected != 0;
        public string Error => Native.Text(error);
    }

    public sealed class GameStream : SafeHandle
    {
        /// <param name="tags">Lines of NAME=VALUE.</param>
        /// <param name="token">It goes to another machine only under TLS, unless the process was started
        /// with GLITCHWATCH_ALLOW_TOKEN_WITHOUT_TLS=1.</param>
        public GameStream(string server = null, string name = null, string model = null, string tags = null,
                          string token = null, double falseAlarmsPerHour = 0, bool wantScores = false,
                          bool readText = false, bool coarseColour = false)
            : base(IntPtr.Zero, true)
        {
            using (Pinned a = Pinned.Text(server), b = Pinned.Text(model), c = Pinned.Text(name),
                          d = Pinned.Text(tags), e = Pinned.Text(token))
            {
                var options = new Native.Options
                {
                    size = (uint)Marshal.SizeOf<Native.Options>(), server = a.Address, model = b.Address,
                    name = c.Address, tags = d.Address, token = e.Address, rate = falseAlarmsPerHour,
                    wantScores = wantScores ? 1u : 0u, readText = readText ? 1u : 0u,
                    coarseColour = coarseColour ? 1u : 0u,
                };
                SetHandle(Native.glitchwatch_open(ref options));
            }
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        public bool Loading { set => Native.glitchwatch_set_loading(this, value ? 1 : 0); }

        /// <summary>Returns false if the frame was dropped. Rows are not padded.</summary>
        public bool Submit(byte[] pixels, int width, int height, PixelFormat format, double gameTime = 0,
                           bool bottomUp = false, string context = null) =>
            Send(null, pixels, width, height, format, gameTime, bottomUp, context);

        /// <summary>Sends a named screenshot of a screen that has settled. Returns false if it was dropped.</summary>
        public bool SubmitShot(string name, byte[] pixels, int width, int height, PixelFormat format,
                               bool bottomUp = false) =>
            Send(name ?? "", pixels, width, height, format, 0, bottomUp, null);

        /// <summary>Under `glitchwatch watch`: the screen that settles next is compared under this name.</summary>
        public static void Shot(string name)
        {
            using (Pinned text = Pinned.Text(name)) Native.glitchwatch_shot(text.Address);
        }

        bool Send(string shot, byte[] pixels, int width, int height, PixelFormat format, double gameTime,
                  bool bottomUp, string context)
        {
            int depth = format == PixelFormat.Gray ? 1 : format <= PixelFormat.Bgr ? 3 : 4;
            if (pixels.Length < (long)width * height * depth) throw new ArgumentException("too few pixels");
            using (Pinned picture = new Pinned(pixels), text = Pinned.Text(context), name = Pinned.Text(shot))
            {
                var frame = new Native.Frame
                {
                    size = (uint)Marshal.SizeOf<Native.Frame>(), width = width, height = height, format = format,
                    pixels = picture.Address, bottomUp = bottomUp ? 1 : 0, gameTime = gameTime, context = text.Address,
                };
                int outcome = shot == null ? Native.glitchwatch_submit(this, ref frame)
                                           : Native.glitchwatch_submit_shot(this, name.Address, ref frame);
                if (outcome < 0) throw new ArgumentException(GetStatus().Error);
                return outcome == 0;
            }
        }

        /// <summary>Lines that the game has logged. They go with the next frame.</summary>
        public void Log(string lines)
        {
            using (Pinned text = Pinned.Text(lines)) Native.glitchwatch_log(this, text.Address);
        }

        public void Cut() => Native.glitchwatch_cut(this);

        public bool Poll(out Result result)
        {
            result = new Result { size = (uint)Marshal.SizeOf<Result>() };
            return Native.glitchwatch_poll(this, ref result) != 0;
        }

        public Status GetStatus()
        {
            var status = new Status { size = (uint)Marshal.SizeOf<Status>() };
            Native.glitchwatch_get_status(this, ref status);
            return status;
        }

        public bool Flush(double seconds) => Native.glitchwatch_flush(this, seconds) != 0;

        protected override bool ReleaseHandle()
        {
            Native.glitchwatch_close(handle);
            return true;
        }
    }

    sealed class Pinned : IDisposable
    {
        GCHandle pin;

        public Pinned(byte[] bytes) { pin = GCHandle.Alloc(bytes, GCHandleType.Pinned); }
        public static Pinned Text(string text) => new Pinned(text == null ? null : Encoding.UTF8.GetBytes(text + "\0"));
        public IntPtr Address => pin.AddrOfPinnedObject();
        public void Dispose() => pin.Free();
    }

    static class Native
    {
        const string Library = "glitchwatch";

        [StructLayout(LayoutKind.Sequential)]
        public struct Options
        {
            public uint size;
            public IntPtr server, model, name, tags, token;
            public double rate;
            public uint queueFrames, wantScores, readText, coarseColour;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Frame
        {
            public uint size;
            public int width, height;
            public PixelFormat format;
            public IntPtr pixels;
            public int rowStride, bottomUp;
            public double gameTime;
            public IntPtr context;
        }

        public static string Text(byte[] bytes) =>
            bytes == null ? "" : Encoding.UTF8.GetString(bytes, 0, Array.IndexOf(bytes, (byte)0));

        [DllImport(Library)] public static extern IntPtr glitchwatch_open(ref Options options);
        [DllImport(Library)] public static extern int glitchwatch_submit(GameStream stream, ref Frame frame);
        [DllImport(Library)] public static extern int glitchwatch_submit_shot(GameStream stream, IntPtr name, ref Frame picture);
        [DllImport(Library)] public static extern void glitchwatch_shot(IntPtr name);
        [DllImport(Library)] public static extern void glitchwatch_log(GameStream stream, IntPtr lines);
        [DllImport(Library)] public static extern void glitchwatch_cut(GameStream stream);
        [DllImport(Library)] public static extern void glitchwatch_set_loading(GameStream stream, int loading);
        [DllImport(Library)] public static extern int glitchwatch_poll(GameStream stream, ref Result result);
        [DllImport(Library)] public static extern void glitchwatch_get_status(GameStream stream, ref Status status);
        [DllImport(Library)] public static extern int glitchwatch_flush(GameStream stream, double seconds);
        [DllImport(Library)] public static extern void glitchwatch_close(IntPtr stream);
    }
}
