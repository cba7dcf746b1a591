using System;
using System.Collections.Generic;
using System.Linq;

namespace Coppice
{
    /// <summary>
    /// Compares each shard with its published hash: when the hash arrives, and round-robin while the shard is quiet. A
    /// shard that fails two checks is a desync.
    /// </summary>
    internal sealed class DesyncDetector
    {
        /// <summary>Every quiet shard is checked within this time, a few at each tick.</summary>
        private const int RotationMillis = 4000;
        private const int MaxListedShards = 4096;

        /// <summary>Mono allocates for each sort that is not given one.</summary>
        private static readonly Comparison<int> Ascending = (a, b) => a.CompareTo(b);

        private readonly ShardTable _shards;
        private readonly DesyncReporter _reporter;
        private readonly Func<long> _clock;

        /// <summary>Shards that have failed one check, with the time of that check.</summary>
        private readonly Dictionary<int, long> _suspects = new();
        private readonly List<int> _rotation = new();
        private int _nextInRotation;
        private long _rotationEndsAtMillis;
        private long _tickedAtMillis;

        public DesyncDetector(ShardTable shards, DesyncReporter reporter, Func<long> clock)
        {
            _shards = shards;
            _reporter = reporter;
            _clock = clock;
            _rotationEndsAtMillis = _tickedAtMillis = clock();
        }

        /// <summary>The desyncs that the game has yet to be told of.</summary>
        public Queue<Desync> Confirmed { get; } = new();

        public ShardStatus StatusOf(ShardState shard)
        {
            if (_reporter.IsMismatching(shard.Id) && !shard.IsBeingReplaced) return ShardStatus.Mismatch;
            return shard.Comparable && !_suspects.ContainsKey(shard.Id) ? ShardStatus.Match : ShardStatus.Settling;
        }

        /// <summary>Whether a shard's items may be wrong, so that a resume must ask for all of them.</summary>
        public bool IsUntrusted(ShardState shard) => shard.IsBeingReplaced || _reporter.IsMismatching(shard.Id);

        public void Updated(ShardState shard, in DecodedUpdate update)
        {
            shard.Bytes.Add(update.SizeBytes, _clock());
            if (update.Kind != UpdateKind.Replace) return;
            _reporter.Resent(shard.Id);
            _suspects.Remove(shard.Id);
        }

        /// <summary>The update that was just applied has brought the shard's hash.</summary>
        public void HashArrived(ShardState shard) => Check(shard.Id, canConfirm: true);

        /// <summary>A packed batch has brought this shard up to date, and its check covers it.</summary>
        public void Checked(ShardState shard, bool matches)
        {
            if (matches) Passed(shard);
            else (shard.Comparable, shard.AwaitsHash) = (false, true);
        }

        /// <summary>Any of the batch's shards may be the wrong one. The audit brings each one's own hash.</summary>
        public void BatchFailed() => _reporter.SetViewSuspect(true);

        /// <summary>The shard has left the view or been removed, so it is no longer checked.</summary>
        public void Dropped(int shard)
        {
            _suspects.Remove(shard);
            _reporter.Matches(shard);
        }

        /// <summary>The update is for a wall whose geometry never came, so it could not be applied.</summary>
        public void Unknown(in DecodedUpdate update)
        {
            if (!_reporter.IsMismatching(update.Shard))
            {
                Confirm(new Desync(update.Shard, "", 0, update.Hash ?? 0, update.Epoch), null);
            }
        }

        /// <summary>Returns whether the hash of the whole view matches.</summary>
        public bool CheckView(uint publishedHash)
        {
            // A shard is still settling here only if the batch with its hash was lost, so its last check is stale.
            foreach (ShardState shard in _shards.ById.Values)
            {
                if (!shard.Comparable) shard.TakeRunningHash();
            }
            bool matches = _shards.ComputedHash() == publishedHash;
            if (matches || _suspects.Count + _reporter.MismatchCount == 0) _reporter.SetViewSuspect(!matches);
            foreach (ShardState shard in _shards.ById.Values)
            {
                // A match cancels the audit, so this shard would get no hash. The view's vouches for it.
                shard.Comparable |= matches && shard.AwaitsHash;
                // Only an audit brings a hash that was lost. Without it, the shard would never be checked again.
                if (!shard.Comparable) _reporter.SetViewSuspect(true);
            }
            return matches;
        }

        public void Tick(int checkDelayMillis)
        {
            long now = _clock();
            if (_suspects.Count > 0) CheckSuspects(failedByMillis: now - checkDelayMillis);
            if (_nextInRotation == _rotation.Count && now >= _rotationEndsAtMillis)
            {
                _rotation.Clear();
                foreach (int id in _shards.ById.Keys) _rotation.Add(id);
                _rotation.Sort(Ascending);
                _nextInRotation = 0;
                _rotationEndsAtMillis = now + RotationMillis;
            }
            double share = (double)(now - _tickedAtMillis) / Math.Max(1, _rotationEndsAtMillis - _tickedAtMillis);
            int due = (int)Math.Ceiling((_rotation.Count - _nextInRotation) * Math.Min(1, share));
            for (; due > 0; due--) Check(_rotation[_nextInRotation++], canConfirm: false);
            _tickedAtMillis = now;
        }

        public ProbeReply Answer(Probe probe, uint? publishedViewHash)
        {
            var reply = new ProbeReply { Id = probe.Id };
            if (probe.From is { } from)
            {
                reply.Snapshot = _shards.Find(from.Shard)?.Snapshot(from.Index) ?? new Snapshot();
                return reply;
            }
            List<int> suspects = _shards.Ids(shard => shard.Rehash() != shard.PublishedHash && shard.Comparable);
            reply.Suspects.AddRange(suspects.Take(MaxListedShards));
            reply.ViewHash = _shards.ComputedHash();
            if (publishedViewHash != null && publishedViewHash != reply.ViewHash)
            {
                reply.Shards.AddRange(_shards.Ids(shard => !shard.IsEmpty).Take(MaxListedShards));
                reply.Hashes.AddRange(reply.Shards.Select(id => _shards.ById[id].ComputedHash));
            }
            return reply;
        }

        /// <summary>
        /// For a shard that may be new since this round of checks began, and has had no update to check.
        /// </summary>
        public void AddToRotation(int shard)
        {
            if (_rotation.IndexOf(shard, _nextInRotation) < 0) _rotation.Add(shard);
        }

        public void Reset() => _suspects.Clear();

        /// <summary>A reset has dropped every shard.</summary>
        public void AllDropped()
        {
            _suspects.Clear();
            _reporter.AllMatch();
        }

        private void CheckSuspects(long failedByMillis)
        {
            var due = _suspects.Where(it => it.Value <= failedByMillis).OrderBy(it => it.Value).ThenBy(it => it.Key);
            foreach (var suspect in due.ToList()) Check(suspect.Key, canConfirm: true);
        }

        private void Check(int id, bool canConfirm)
        {
            if (_shards.Find(id) is not { Comparable: true } shard) return;
            if (shard.Rehash() == shard.PublishedHash)
            {
                Passed(shard);
            }
            else if (!_reporter.IsMismatching(id) && !_suspects.ContainsKey(id))
            {
                _suspects[id] = _clock();
            }
            else if (canConfirm && _suspects.Remove(id))
            {
                Confirm(new Desync(id, shard.Store.Name, shard.ComputedHash, shard.PublishedHash, shard.Epoch), shard);
            }
        }

        private void Passed(ShardState shard)
        {
            Dropped(shard.Id);
            _shards.RemoveIfEmpty(shard);
        }

        private void Confirm(Desync desync, ShardState? shard)
        {
            _reporter.Mismatch(desync, shard);
            Confirmed.Enqueue(desync);
        }
    }
}
