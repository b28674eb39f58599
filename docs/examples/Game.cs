// What a game does with Terraind.cs. Outside Unity, after `make lib`:
//     mcs docs/examples/*.cs -out:build/game.exe && LD_LIBRARY_PATH=build mono build/game.exe
using System;
using System.IO;
using Terraind;

static class Game
{
    static void Main()
    {
        using (var world = new World("earth", "42"))
        {
            Console.WriteLine($"The ground is at {world.Height(10.5, -3):R} m");

            // One tile, as Unity's Terrain wants it but for the scale and the order of the rows.
            float[,] heights = world.Heights(lod: 0, i: 0, j: 0, width: 257, height: 257);
            Console.WriteLine($"Its north-east corner is at {heights[0, 256]:R} m");
            File.WriteAllBytes("color.png", world.Get("tiles/0/0/0/color.png"));

            world.Edit(@"{""edits"": [{""brush"": ""sculpt"", ""target"": ""surface"",
                ""center"": [10.5, 0, -3], ""radius"": 8, ""strength"": 5, ""falloff"": ""constant""}]}");
            File.WriteAllBytes("saved-game", world.Export());
        }

        using (var world = new World(File.ReadAllBytes("saved-game")))
        {
            Console.WriteLine($"In the saved game it is at {world.Height(10.5, -3):R} m");
            try
            {
                world.Get("tiles/0/0/0/colour.png");
            }
            catch (TerraindException e)
            {
                Console.WriteLine($"{e.Status}: {e.Message}");
            }
        }
    }
}
