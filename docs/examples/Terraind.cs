// terraind from C#, with no unsafe code. In Unity, put this file in Assets/, and terraind.dll or
// libterraind.so in Assets/Plugins/. The header, terraind.h, describes each function.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Terraind
{
    public enum Status { Ok, Invalid, NotFound, TooCostly, NoMemory, NoRoom, NotLoaded }

    public sealed class TerraindException : Exception
    {
        public readonly Status Status;

        public TerraindException(Status status, string message) : base(message) { Status = status; }
    }

    /// <summary>An endless world. Any number of threads may use it at once.</summary>
    public sealed class World : IDisposable
    {
        readonly Handle handle;

        /// <param name="recipe">The name of a built-in recipe, or a recipe's JSON.</param>
        public World(string recipe, string seed)
        {
            var error = NewError();
            Check(terraind_open(out handle, Utf8(recipe), Utf8(seed), IntPtr.Zero, error), error);
        }

        /// <summary>Opens what Export gave.</summary>
        public World(byte[] saved)
        {
            var error = NewError();
            Check(terraind_import(out handle, saved, (UIntPtr)saved.Length, IntPtr.Zero, error), error);
        }

        public void Dispose() => handle.Dispose();

        /// <summary>+Z is south here and north in Unity, so pass -position.z.</summary>
        public float Height(double x, double z) => terraind_height(handle, x, z);

        /// <summary>Metres, as [row, column] from sample (i, j), the north row first.</summary>
        public float[,] Heights(int lod, long i, long j, int width, int height)
        {
            var heights = new float[height, width];
            var error = NewError();
            Check(terraind_heights(handle, heights, lod, i, j, width, height, error), error);
            return heights;
        }

        /// <summary>Any product, such as "tiles/0/-3/7/color.png".</summary>
        public byte[] Get(string path)
        {
            var error = NewError();
            Check(terraind_get(handle, Utf8(path), out Bytes bytes, error), error);
            return Take(bytes);
        }

        /// <summary>Applies a batch, {"edits": [...]}: all of it, or none.</summary>
        public void Edit(string json)
        {
            var error = NewError();
            Check(terraind_edit(handle, Utf8(json), IntPtr.Zero, error), error);
        }

        /// <summary>Takes batches back: {"revisions": [...]}, or {"author": "...", "since": 0}.</summary>
        public void Undo(string json)
        {
            var error = NewError();
            Check(terraind_undo(handle, Utf8(json), IntPtr.Zero, error), error);
        }

        /// <summary>The recipe, the seed and every edit, for a saved game.</summary>
        public byte[] Export()
        {
            var error = NewError();
            Check(terraind_export(handle, out Bytes bytes, error), error);
            return Take(bytes);
        }

        // Texts cross as bytes, since a marshalled string is not UTF-8 on Windows.
        static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + "\0");

        static byte[] NewError() => new byte[640];

        static void Check(Status status, byte[] error)
        {
            if (status != Status.Ok)
                throw new TerraindException(
                    status, Encoding.UTF8.GetString(error, 0, Array.IndexOf(error, (byte)0)));
        }

        static byte[] Take(Bytes bytes)
        {
            var copy = new byte[(int)bytes.Size];
            Marshal.Copy(bytes.Data, copy, 0, copy.Length);
            terraind_free(ref bytes);
            return copy;
        }

        // It is not closed while another thread's call is using it.
        sealed class Handle : SafeHandle
        {
            public Handle() : base(IntPtr.Zero, true) { }

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                terraind_close(handle);
                return true;
            }
        }

        [StructLayout(LayoutKind.Sequential)]
        struct Bytes
        {
            public IntPtr Data;
            public UIntPtr Size;
            public IntPtr MediaType;
            public float Lowest, Highest;
        }

        const string Library = "terraind";

        [DllImport(Library)]
        static extern Status terraind_open(
            out Handle world, byte[] recipe, byte[] seed, IntPtr options, [Out] byte[] error);

        [DllImport(Library)]
        static extern Status terraind_import(
            out Handle world, byte[] data, UIntPtr size, IntPtr options, [Out] byte[] error);

        [DllImport(Library)]
        static extern void terraind_close(IntPtr world);

        [DllImport(Library)]
        static extern float terraind_height(Handle world, double x, double z);

        [DllImport(Library)]
        static extern Status terraind_heights(
            Handle world, [Out] float[,] heights, int lod, long i, long j, int width, int height,
            [Out] byte[] error);

        [DllImport(Library)]
        static extern Status terraind_get(Handle world, byte[] path, out Bytes bytes, [Out] byte[] error);

        [DllImport(Library)]
        static extern Status terraind_edit(Handle world, byte[] json, IntPtr reply, [Out] byte[] error);

        [DllImport(Library)]
        static extern Status terraind_undo(Handle world, byte[] json, IntPtr reply, [Out] byte[] error);

        [DllImport(Library)]
        static extern Status terraind_export(Handle world, out Bytes bytes, [Out] byte[] error);

        [DllImport(Library)]
        static extern void terraind_free(ref Bytes bytes);
    }
}
