using UnityEngine;

namespace Coppice.Unity
{
    /// <summary>
    /// A component that shows part of a connection's world. It may be enabled at any time, and starts again when the
    /// level changes.
    /// </summary>
    public abstract class WorldComponent : MonoBehaviour
    {
        [Tooltip("If this is empty, the one on this object or on a parent is used.")]
        public CoppiceConnection? Connection;

        private CoppiceConnection? _followed;
        private bool _isFirstFrame;

        private protected WorldComponent() { }

        /// <summary>The replica that it shows, or null before the join.</summary>
        public Replica? World { get; private set; }

        /// <summary>The connection that gave it its <see cref="World"/>.</summary>
        private protected CoppiceConnection Source => _followed!;

        /// <summary>Undoes what it has shown, and starts again from the replica as it is now.</summary>
        public void Reload()
        {
            if (World != null) OnJoined(World);
        }

        /// <summary>Unity calls this.</summary>
        protected void OnEnable() => _isFirstFrame = true;

        /// <summary>Unity calls this.</summary>
        protected void OnDisable()
        {
            // A connection that has been destroyed equals null, but still has these handlers.
            if (_followed is not null)
            {
                _followed.Joined -= OnJoined;
                _followed.BatchApplied -= Apply;
            }
            _followed = null;
            World = null;
            Clear();
        }

        /// <summary>Unity calls this, after every Update, so that a hit shows on the frame of its shot.</summary>
        protected void LateUpdate()
        {
            // Not in OnEnable, which runs inside AddComponent, before a script can set the fields.
            if (_isFirstFrame) Follow();
            if (World != null) Show(World);
        }

        private protected abstract void Begin(Replica world);

        private protected abstract void Apply(Replica world, Batch batch);

        private protected abstract void Show(Replica world);

        private protected abstract void Clear();

        private void Follow()
        {
            _isFirstFrame = false;
            _followed = Connection != null ? Connection : GetComponentInParent<CoppiceConnection>();
            if (_followed == null)
            {
                Debug.LogError($"Coppice: '{name}' needs a CoppiceConnection, in its field or on a parent.", this);
                return;
            }
            _followed.Joined += OnJoined;
            _followed.BatchApplied += Apply;
            if (_followed.Client?.World is { } world) OnJoined(world);
        }

        private void OnJoined(Replica world)
        {
            Clear();
            World = world;
            Begin(world);
        }
    }
}
