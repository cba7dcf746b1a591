namespace Coppice
{
    /// <summary>The state of an instance. Hide it in every state but <see cref="Standing"/>.</summary>
    public enum InstanceState
    {
        /// <summary>As it was placed.</summary>
        Standing,

        /// <summary>It has been hit, and is shown as an actor.</summary>
        Active,

        /// <summary>It is used up, and its actor remains.</summary>
        Depleted,

        /// <summary>Nothing is shown until it respawns.</summary>
        Gone,

        /// <summary>It has been taken away, and does not respawn.</summary>
        Removed,

        /// <summary>A state from a newer service.</summary>
        Unknown = -1,
    }

    /// <summary>Names the numbers in which messages give a state.</summary>
    public static class InstanceStates
    {
        /// <summary>What the <c>State</c> of a planted instance, or of an instance in an event, stands for.</summary>
        public static InstanceState FromCode(int code) =>
            code >= 0 && code <= (int)InstanceState.Removed ? (InstanceState)code : InstanceState.Unknown;

        internal static InstanceState FromValue(byte[]? value) => FromCode(value == null ? 0 : value[0]);
    }
}
