using System;

namespace Coppice
{
    /// <summary>A wall's own axes in the world. X runs along it, Y goes in from its front, and Z rises.</summary>
    public readonly struct WallFrame
    {
        /// <summary>Works them out from the wall's origin and angles.</summary>
        public WallFrame(Wall wall)
        {
            double cy = Cos(wall.Yaw), sy = Cos(wall.Yaw - 90);
            double cp = Cos(wall.Pitch), sp = Cos(wall.Pitch - 90);
            double cr = Cos(wall.Roll), sr = Cos(wall.Roll - 90);
            Origin = wall.Origin ?? default;
            XAxis = new Vec3(cy * cp, sy * cp, -sp);
            YAxis = new Vec3(cy * sp * sr - sy * cr, sy * sp * sr + cy * cr, cp * sr);
            ZAxis = new Vec3(cy * sp * cr + sy * sr, sy * sp * cr - cy * sr, cp * cr);
        }

        /// <summary>The bottom corner of its front.</summary>
        public Vec3 Origin { get; }

        /// <summary>The direction along it.</summary>
        public Vec3 XAxis { get; }

        /// <summary>The direction from its front to its back.</summary>
        public Vec3 YAxis { get; }

        /// <summary>The direction up it.</summary>
        public Vec3 ZAxis { get; }

        /// <summary>A point of the world, in the wall's axes.</summary>
        public Vec3 ToLocal(Vec3 point) => DirectionToLocal(point - Origin);

        /// <summary>A direction of the world, in the wall's axes.</summary>
        public Vec3 DirectionToLocal(Vec3 direction) =>
            new Vec3(direction.Dot(XAxis), direction.Dot(YAxis), direction.Dot(ZAxis));

        /// <summary>A point in the wall's axes, in the world.</summary>
        public Vec3 ToWorld(Vec3 point) => Origin + XAxis * point.X + YAxis * point.Y + ZAxis * point.Z;

        /// <summary>Exactly 0 at right angles, as on the server.</summary>
        private static double Cos(double degrees) =>
            Math.Abs(degrees % 180) == 90 ? 0 : Math.Cos(degrees * (Math.PI / 180));
    }
}
