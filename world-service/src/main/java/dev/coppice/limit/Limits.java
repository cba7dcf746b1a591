package dev.coppice.limit;

/** Every bound of the service. docs/reference/limits.md lists them for users. */
public final class Limits {
    public static final int INSTANCES_PER_WORLD = 10_000_000;
    public static final int SPAWNERS_PER_WORLD = 10_000;
    public static final int MESHES_PER_SPAWNER = 10_000;
    public static final int WALLS_PER_WORLD = 100_000;
    public static final long SUB_CELLS_PER_WORLD = 500_000_000L;
    public static final int CELLS_PER_WALL_SIDE = 256;
    public static final int SUBDIVISION = 8;
    public static final int OPENINGS_PER_WALL = 256;
    public static final int TAGS_PER_WALL = 8;
    /** Walls that one call builds together. */
    public static final int WALLS_PER_CALL = 64;
    /** A tool builds its wall in one step, so that is small. */
    public static final int CELLS_PER_SHAPE_SIDE = 64;

    public static final int WALL_SHAPES_PER_WORLD = 256;
    public static final int GROUPS_PER_PLAYER = 32;
    public static final int PLANTED_PER_WORLD = 5_000_000;
    /** In one square of 8 by 8 m. It bounds both a search and a shard. */
    public static final int PLANTED_PER_SQUARE = 512;

    public static final int TERRITORIES_PER_WORLD = 10_000;
    /** Entries in each of a type's reward lists. */
    public static final int REWARDS_PER_LIST = 16;

    /** What the service takes of the heap with no world. */
    public static final int PROGRAM_BYTES = 32 << 20;
    /** What all worlds' state may take of the heap that their layouts leave. Past it, what would add more is refused. */
    public static final int STATE_PERCENT_OF_HEAP = 50;
    /** The share of that at which the service warns, and drops what it can work out again. */
    public static final int STATE_WARNING_PERCENT = 80;
    /** How far a repair or a removal may go over that while it works. */
    public static final int STATE_OVERDRAFT_PERCENT = 25;

    /** An upload or a restore is refused if state would then take more of that heap. Play never gets this far. */
    public static final int STATE_PERCENT_AFTER_UPLOAD = 70;
    /** A stored world fails to load at this, before the heap is full. Only a smaller heap than before gets this far. */
    public static final int STATE_PERCENT_AFTER_LOAD = 85;
    /** Below the limit for play, so that new matches cannot take the room that the running ones need. */
    public static final int STATE_PERCENT_AFTER_NEW_MATCH = 40;

    /** Sockets that have said a good hello. */
    public static final int CONNECTIONS = 20_000;

    /** Connections that have yet to show a good token. It holds the largest crowd that the service could take. */
    public static final int ANONYMOUS_CONNECTIONS = CONNECTIONS;

    /** Those that one address may keep open, unless a setting says otherwise. */
    public static final int DEFAULT_ANONYMOUS_PER_ADDRESS = 256;

    /** Calls with a missing or bad token from one address. */
    public static final int FAILED_CALLS_PER_SECOND = 50;

    /** The same for tokens that were good once, with a burst for a whole crowd whose tokens end together. */
    public static final int ENDED_TOKEN_CALLS_PER_SECOND = 200;

    /** Static files being sent to callers with no token. Each holds a thread of the web server. */
    public static final int ANONYMOUS_DOWNLOADS = 96;

    /** Secrets that are accepted beside the one that signs. */
    public static final int OTHER_SECRETS = 8;

    /**
     * What one subject may use, by its role.
     *
     * @param connections its open sockets in one world, and apart from those its open REST calls
     * @param requestsPerSecond on those sockets together
     * @param callsPerSecond over REST
     */
    public record Quota(int connections, int requestsPerSecond, int callsPerSecond) {}

    /** For players and observers. Room for a move and a shot on every frame at 100 frames a second. */
    public static final Quota PLAYER_QUOTA = new Quota(16, 200, 50);

    public static final Quota VIEWER_QUOTA = new Quota(256, 200, 500);
    /** For game servers and admins. Room for 3,000 players reported 60 times a second. */
    public static final Quota SERVER_QUOTA = new Quota(4_096, 200_000, 20_000);
    /** How much of its rate a subject may use at once. A player's burst must hold the fullest message. */
    public static final int BURST_SECONDS = 10;
    /** How many requests a hello or a token refresh counts as, since a signature must be checked. */
    public static final int REQUESTS_PER_TOKEN = 20;

    public static final int RATE_ACCOUNTS = 100_000;
    /** With the other headers, it must fit in the 8 KiB that Jetty and most proxies allow. */
    public static final int TOKEN_CHARS = 6_144;

    /** Messages and calls that wait for one world's loop. */
    public static final int QUEUED_COMMANDS = 16_384;
    /** The memory that the clients' requests among them take. */
    public static final int QUEUED_COMMAND_BYTES = 32 << 20;
    /** State sent to a client that it has not yet acknowledged. Below Godot's default inbox of 64 KiB. */
    public static final int UNACKNOWLEDGED_BYTES = 48 * 1024;
    /** The same for a game server, which may be given a far higher rate. */
    public static final int UNACKNOWLEDGED_SERVER_BYTES = 1 << 20;
    /** What may wait to be written to a connection before it is closed. Only answers can pile up this far. */
    public static final int UNSENT_BYTES = 2 * UNACKNOWLEDGED_SERVER_BYTES;
    /** Encoded updates that a world keeps for the next client at the same cursor. */
    public static final int SHARED_UPDATE_BYTES = 8 << 20;

    /** The impacts that a world keeps for its next flush. */
    public static final int IMPACTS_PER_FLUSH = 16_384;

    public static final int IMPACTS_PER_BATCH = 1_024;
    /** The walls, and apart from those the instances, on which one blast has an impact. */
    public static final int IMPACTS_PER_BLAST = 16;

    /** The materials that a welcome describes. */
    public static final int WELCOME_MATERIAL_BYTES = 8 * 1024;

    /** Registered blockers, and the players that game servers report. */
    public static final int BLOCKERS_PER_WORLD = 200_000;

    public static final int BLOCKING_CHECKS = 2_000;
    /** Of the instances that one blocker holds down, those that a read lists. The rest are only counted. */
    public static final int HELD_INSTANCES_LISTED = 200;

    // What a world remembers to deduplicate retried requests.
    public static final int ANSWERS_PER_PLAYER = 256;
    public static final int ANSWERS_PER_SERVER = 16_384;
    public static final int REMEMBERED_SENDERS = 100_000;
    public static final int REMEMBERED_ANSWER_BYTES = 64 << 20;
    public static final int REMEMBERED_KEYS = 100_000;
    public static final int REMEMBERED_KEY_ANSWER_BYTES = 64 << 20;
    /** In a small heap, each of a world's two deduplication stores takes at most the state limit divided by this. */
    public static final int STATE_PARTS_PER_RETRY_STORE = 8;
    /** Requests that were under way when a world stopped on an error. */
    public static final int SUSPECT_REQUESTS = 10_000;

    /** The range of each of the {@link HandlerSettings}. */
    public static final long MIN_HANDLER_TIMEOUT_MILLIS = 100;

    public static final long MAX_HANDLER_TIMEOUT_MILLIS = 3_600_000;
    /** How long a pass may spend in handlers when its world is being stopped, which waits 5 s for it. */
    public static final long STOPPING_HANDLER_CALL_MILLIS = 4_000;
    /** A world that has lost this many threads to a handler is not loaded with it again. */
    public static final int STUCK_THREADS_PER_WORLD = 2;
    /** A template and its matches call a handler no more once they have lost this many threads to it. */
    public static final int STUCK_THREADS_PER_TEMPLATE = 16;
    /** From here on, no world calls a handler that holds any of them. */
    public static final int STUCK_THREADS_PER_PROCESS = 256;
    /** With this many overdue constructors, a handler is not made again for that world or its matches. */
    public static final int STUCK_CONSTRUCTORS_PER_TEMPLATE = 2;
    /** From here on, a handler that has any overdue constructor is made for no world. */
    public static final int STUCK_CONSTRUCTORS_PER_PROCESS = 64;

    /** One connection's share of a world's queue, in requests. */
    public static final int WAITING_REQUESTS_PER_PLAYER = 1_024;

    public static final int WAITING_REQUESTS_PER_SERVER = 16_384;
    /** Desync reports and resync requests from one connection, which is closed past these. */
    public static final int REPORTS_PER_SECOND = 20;

    public static final int REPORT_BURST = 40;
    public static final int STATUS_SAMPLES = 180;
    public static final int DESYNCED_SUBJECTS_COUNTED = 1_000;
    public static final int DESYNCS_KEPT = 1_000;
    /** Desyncs and heals of all worlds that wait to be stored. */
    public static final int DESYNCS_WAITING = 10_000;
    /** A client's value in a stored desync. Only a made-up planted instance is larger. */
    public static final int DESYNC_VALUE_BYTES = 2_048;

    /** Bans, and apart from those revocations, in the whole service. Each node holds them all in memory. */
    public static final int RESTRICTIONS_OF_A_KIND = 100_000;
    /** A node that has missed more changes to them than this reads them all again. */
    public static final int RESTRICTION_CHANGES_KEPT = 10_000;

    public static final int RESTRICTIONS_PER_PAGE = 1_000;
    public static final int BAN_REASON_CHARS = 256;

    /** Each circle can cost as much as the world has shards, so only a game server may have many. */
    public static final int CIRCLES_PER_UNTRUSTED_VIEW = 8;

    /** Matches do not count. */
    public static final int WORLDS = 1_000;

    /** The most that either setting for the number of running matches may be. */
    public static final int MATCHES = 100_000;

    public static final int DEFAULT_MATCHES = 10_000;
    public static final int DEFAULT_MATCHES_PER_TEMPLATE = 5_000;
    /** Calls on one node that wait to make a match, and apart from those, to delete one. */
    public static final int MATCH_CALLS_WAITING = 1_000;
    /** Calls that wait to make a match from its template's history, which can take seconds each. */
    public static final int PAST_MATCH_CALLS_WAITING = 16;
    /** Worlds of other nodes for which a node remembers whether they are matches. */
    public static final int TEMPLATES_REMEMBERED = 20_000;

    /** Shards that have left one client's area of interest, and that it has yet to be told to drop. */
    public static final int SHARDS_LEAVING = 250_000;

    /** After so many, a load numbers built walls from the start again. */
    public static final int BUILT_SHARD_NUMBERS = 1 << 30;

    /** REST calls on one node of a cluster that wait to learn where their world is. Each holds a thread. */
    public static final int CALLS_WAITING_FOR_A_NODE = 100;
    /** Calls in flight from one node to another. As many again can be queued. */
    public static final int CALLS_FORWARDED_TO_A_NODE = 1_024;

    /** A world's journal is folded into its checkpoint at this size. */
    public static final int CHECKPOINT_BYTES = 8 << 20;
    /** A busy world's may grow to this size first. */
    public static final int BUSY_CHECKPOINT_BYTES = 96 << 20;
    /** Past this, a world commits no more until a checkpoint succeeds. */
    public static final int JOURNAL_BYTES = 256 << 20;
    /** How long a node keeps the state that it has read of a world that is about to move to it. */
    public static final int PRELOADED_STATE_SECONDS = 60;

    public static final int REWARDS_KEPT = 10_000_000;
    /** A change to more walls makes several events, so that each fits in a socket's message. */
    public static final int WALLS_PER_EVENT = 16;

    /** The instances that the REST feed lists for one event. */
    public static final int INSTANCES_PER_EVENT = 100;

    /** The events that one search reads before it answers with what it has. */
    public static final int EVENTS_PER_SEARCH = 250_000;

    /** What a rollback or a read of the past may hold of the heap, or an eighth of that if it is less. */
    public static final long HISTORY_WORK_BYTES = 256L << 20;

    /** The rollbacks and reads of the past that wait for their turn. */
    public static final int HISTORY_JOBS = 64;

    /** The events that a match with {@code asOf} can go back through. */
    public static final int AS_OF_EVENTS = 10_000_000;

    /** The entries of each list in a rollback's report. */
    public static final int ROLLBACK_REPORT_ITEMS = 1_000;

    /** Calls that wait for more rewards, and apart from those, for more events. */
    public static final int FEED_WAITERS = 1_000;

    public static final long FEED_WAIT_MILLIS = 25_000;
    /** Uploads, wipes, backups and restores that are under way or waiting their turn. */
    public static final int WORLD_OPERATIONS = 16;
    /** The idempotency keys of uploads, restores, wipes and deletes that are kept for each world's name. */
    public static final int LIFECYCLE_KEYS = 100;

    public static final long LIFECYCLE_KEY_MILLIS = 24 * 3_600_000L;
    /** The size of a backup, packed or unpacked. */
    public static final long BACKUP_BYTES = 16L << 30;

    public static final int REST_BODY_BYTES = 1 << 20;
    public static final int PAGE_ITEMS = 10_000;

    public static final double RADIUS_METRES = 50;
    public static final double RANGE_METRES = 2_000;
    public static final double COORDINATE_METRES = 1_000_000;
    public static final int NAME_CHARS = 128;
    public static final long DURATION_MILLIS = 3_660L * 24 * 60 * 60 * 1000;

    public static final int CLIENT_MESSAGE_BYTES = 64 * 1024;
    public static final int SERVER_MESSAGE_BYTES = 16 * 1024;

    /** The entries of each list in an upload's report. */
    public static final int CHANGES_LISTED = 100;
    /** The instances on a report's map, for each kind of change. */
    public static final int CHANGE_MAP_POINTS = 4_000;

    public static final int CHANGE_MAP_WALLS = 2_000;

    // A world's files. docs/reference/world-file.md lists these.
    /** A zip or a world file that is sent to the service. */
    public static final long UPLOAD_BYTES = 512L << 20;
    /** The files that a world names, and all that a zip holds. Ten million rows of 200 bytes fit. */
    public static final long UNPACKED_BYTES = 2L << 30;
    /** The files that a world names, and a zip's entries. */
    public static final int FILES_PER_WORLD = 20_000;
    /** A zip's central directory, which is read into memory. */
    public static final int ZIP_LIST_BYTES = 8 << 20;

    public static final int WORLD_FILE_BYTES = 32 * 1024 * 1024;
    /** Keys, values, lists and mappings, with each alias counted as all that it stands for. */
    public static final int WORLD_FILE_VALUES = 4_000_000;

    /** The characters of those values, counted in the same way. */
    public static final int WORLD_FILE_EXPANDED_CHARS = 2 * WORLD_FILE_BYTES;
    /** A load may take one part in this many of the heap. */
    public static final int HEAP_PARTS_PER_LOAD = 2;
    /** Empty rows of tables, and tries at scattering that place nothing. */
    public static final int WASTED_STEPS_PER_LOAD = 20_000_000;

    public static final int WORLD_FILE_DEPTH = 32;
    /** One word or comment of a world file, or one row of a table. */
    public static final int UNBROKEN_CHARS = 65_536;

    public static final int PROBLEMS_REPORTED = 100;
    public static final int TOOLS_PER_WORLD = 256;
    public static final int RESOURCE_TYPES_PER_WORLD = 1_000;
    public static final int MESHES_PER_TYPE = 256;
    public static final int MATERIALS_PER_WORLD = 256;
    /** Seasons, damage types, blocker types or quality tiers. */
    public static final int NAMES_PER_LIST = 32;

    public static final int MESSAGE_CHARS = 256;
    public static final int CLUSTERS_PER_SPAWNER = 100_000;
    public static final int AVOIDED_AREAS_PER_SPAWNER = 64;
    public static final long TABLE_BYTES_PER_WORLD = 4L * 1024 * 1024 * 1024;
    public static final int MASK_SIDE_PIXELS = 4_096;
    public static final int HEIGHTMAP_SIDE_PIXELS = 8_193;
    public static final long PIXELS_PER_WORLD = 100_000_000;

    private Limits() {}
}
