using System;
using System.IO;
using System.Net;
using System.Net.Http;
using System.Net.Http.Headers;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Coppice
{
    /// <summary>
    /// Downloads spawners' placements over HTTP, for a game that does not ship its own. It needs no client. It calls
    /// the token provider in its caller's synchronization context, and reads files and parses on the thread pool.
    /// </summary>
    public sealed class PlacementSource
    {
        private const int MaxAttempts = 5;
        private const int RateLimitWaitMillis = 1000;

        /// <summary>Ten million instances with every column take about 400 MB.</summary>
        private static readonly HttpClient Http = new HttpClient
        {
            Timeout = TimeSpan.FromMinutes(2),
            MaxResponseContentBufferSize = 1 << 30,
        };

        private readonly Uri _route;
        private readonly Func<Task<string>>? _tokenProvider;
        private readonly PlacementCache? _cache;

        /// <summary>Takes the same URL and options as the client.</summary>
        public PlacementSource(Uri url, ClientOptions options)
        {
            var http = new Uri("http" + AddressSelector.RequireSocketUrl(url).AbsoluteUri.Substring("ws".Length));
            _route = new Uri(http, $"api/v1/worlds/{Uri.EscapeDataString(options.World)}/layout/");
            _tokenProvider = options.TokenProvider;
            _cache = options.PlacementCacheFolder is { } folder ? new PlacementCache(folder) : null;
            Token = options.Token;
        }

        /// <summary>It is kept until it is refused, since spawners can be many.</summary>
        internal string Token { get; set; }

        /// <summary>Gets a spawner's placements from the cache folder, or else from the service.</summary>
        /// <exception cref="HttpRequestException">The service cannot be reached, or has refused.</exception>
        /// <exception cref="IOException">The spawner's layout has changed, or the folder cannot be written.</exception>
        public async Task<Placements> LoadAsync(Spawner spawner, CancellationToken cancellationToken = default)
        {
            Placements? kept =
                await Task.Run(() => Matching(_cache?.Read(spawner.LayoutHash), spawner), cancellationToken);
            if (kept != null) return kept;
            byte[] bytes = await DownloadAsync(spawner.Name, cancellationToken);
            return await Task.Run(() => Keep(bytes, spawner), cancellationToken);
        }

        private static Placements? Matching(ReadOnlyMemory<byte>? bytes, Spawner spawner)
        {
            try
            {
                Placements? placements = bytes is { } some ? Placements.Parse(some) : null;
                bool matches = placements?.LayoutHash == spawner.LayoutHash && placements.Count == spawner.Instances;
                return matches ? placements : null;
            }
            catch (MalformedException)
            {
                // Bytes that do not parse are a cache miss, or a download that the caller refuses.
                return null;
            }
        }

        private Placements Keep(byte[] bytes, Spawner spawner)
        {
            Placements placements = Matching(new ReadOnlyMemory<byte>(bytes), spawner)
                ?? throw new IOException($"the placements of '{spawner.Name}' are not those of this client's layout");
            try
            {
                _cache?.Write(spawner.LayoutHash, bytes);
            }
            catch (UnauthorizedAccessException refused)
            {
                throw new IOException($"cannot write the placement cache: {refused.Message}", refused);
            }
            return placements;
        }

        private async Task<byte[]> DownloadAsync(string spawner, CancellationToken cancellationToken)
        {
            bool isFresh = Token.Length == 0 && await RenewTokenAsync();
            for (int attempt = 1; ; attempt++)
            {
                using var request = new HttpRequestMessage(
                    HttpMethod.Get, new Uri(_route, Uri.EscapeDataString(spawner)));
                request.Headers.Accept.ParseAdd("application/x-protobuf");
                if (Token.Length > 0) request.Headers.Authorization = new AuthenticationHeaderValue("Bearer", Token);
                using HttpResponseMessage response = await Http.SendAsync(request, cancellationToken);
#pragma warning disable CA2016 // The body has been read by now, and .NET Standard has no overload with a token.
                byte[] body = await response.Content.ReadAsByteArrayAsync();
#pragma warning restore CA2016
                if (response.IsSuccessStatusCode) return body;
                if (response.StatusCode == HttpStatusCode.Unauthorized && !isFresh && await RenewTokenAsync())
                {
                    isFresh = true;
                }
                else if (response.StatusCode == HttpStatusCode.TooManyRequests && attempt < MaxAttempts)
                {
                    await Task.Delay(RateLimitWaitMillis, cancellationToken);
                }
                else
                {
                    string why = Encoding.UTF8.GetString(body, 0, Math.Min(body.Length, 1024));
                    throw new HttpRequestException(
                        $"cannot get the placements of '{spawner}': {(int)response.StatusCode} {why}");
                }
            }
        }

        private async Task<bool> RenewTokenAsync()
        {
            if (_tokenProvider != null) Token = await _tokenProvider();
            return _tokenProvider != null;
        }
    }
}
