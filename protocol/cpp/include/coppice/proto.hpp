// Generated from coppice.proto. Do not edit.
// clang-format off
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace coppice::proto {

/// The codes that the server closes with, beside WebSocket's own. A reason always goes with them.
enum class CloseCode : std::uint32_t {
    Unspecified = 0,
    GoingAway = 1001,
    NotBinary = 1003,
    TooLarge = 1009,
    ServerError = 1011,
    Malformed = 4000,
    BadToken = 4001,
    TokenExpired = 4002,
    Forbidden = 4003,
    UnknownWorld = 4004,
    UnsupportedVersion = 4005,
    TooSlow = 4008,
    DisconnectedByAdmin = 4010,
    WorldChanged = 4012,
    Moved = 4013,
    /// Not 1013, which libwebsockets reports as a protocol error.
    TryAgainLater = 4014,
    RateLimited = 4029,
};

enum class Role : std::uint32_t {
    /// The token's role, or in dev mode a player.
    Unspecified = 0,
    Player = 1,
    Observer = 2,
    Server = 3,
};

enum class Outcome : std::uint32_t {
    Unspecified = 0,
    Damaged = 1,
    Destroyed = 2,
    Ignored = 3,
    WrongDamageType = 4,
    TooWeak = 5,
    NoUsesLeft = 6,
    AlreadyGone = 7,
    StaleLayout = 8,
    /// The request makes no sense, or is not for this role. `message` says why.
    Invalid = 9,
    /// The world cannot take it now. Nothing was applied: send it again.
    Unavailable = 10,
    /// A request that is not a hit was carried out.
    Ok = 11,
    /// It was sent again too late for its first answer to be known. It is not applied now.
    Expired = 12,
    HandlerFailed = 13,
    ToolNotHeld = 14,
    OutOfRange = 15,
    TooSoon = 16,
    NoLineOfSight = 17,
    /// A move is refused. `at` is the last good one.
    TooFast = 18,
    Blocked = 19,
    /// Unasked, with sequence 0: the player is now `at` this point.
    Teleported = 20,
    /// The world stopped on an error while it was applying this request. Do not send it again.
    Failed = 21,
    /// A territory does not allow it, or it is another owner's. See `territory`.
    Protected = 22,
    /// The wall has changed since `if_epoch`.
    StaleEpoch = 23,
    /// Something is in the place where a tool was to build or plant.
    Obstructed = 24,
    /// The owner has as many walls or planted instances as it may.
    LimitReached = 25,
    /// The player for whom a game server sent it is banned. `message` says until when, and why.
    Banned = 26,
};

enum class UpdateKind : std::uint32_t {
    /// Changes that have just happened: play their effects.
    Live = 0,
    /// Older changes, or a further page of a replacement.
    CatchUp = 1,
    /// The first page of the shard's whole state. When the next `hash` arrives, drop what no page has named.
    Replace = 2,
    /// Cells that the client should hold already.
    Keyframe = 3,
};

struct SpawnerLayout {
    std::string spawner{};
    std::uint32_t hash{};
};

struct Circle {
    double x{};
    double y{};
    double radius{};
};

/// The part of the world that a client is sent, on the map and at every height. With neither field, all of it.
struct View {
    /// Around a player.
    double radius{};
    /// Up to 8, or 1,024 for a game server.
    std::vector<Circle> circles{};
};

struct Resume {
    std::uint64_t incarnation{};
    /// Of the last batch.
    std::uint64_t version{};
    /// Index sets: the shards in which it holds anything, and apart from those, the ones that it cannot vouch for.
    std::string held{};
    std::string broken{};
};

struct Hello {
    /// The newest version that the client speaks.
    std::uint32_t protocolVersion{};
    std::string world{};
    /// A JWT. Ignored in dev mode, where `role` and `subject` are taken on trust.
    std::string token{};
    /// The token must allow it.
    Role role{};
    /// The token's subject is used, unless a server's or an admin's token joins as a player or an observer.
    std::string subject{};
    /// Shown to operators: the game's build, the platform, and the client library with its version.
    std::string build{};
    std::string platform{};
    std::string library{};
    /// The hash of the Layout that the client already holds.
    std::optional<std::uint32_t> cachedLayout{};
    /// For a game that ships its own placements: the layout that each spawner had when it was built.
    std::vector<SpawnerLayout> builtFor{};
    /// A random number that the client keeps across its connections. With the subject and a sequence it names a request,
    /// so that one sent again counts once. With 0, nothing is remembered.
    std::uint64_t senderId{};
    /// The tools that a player may hold. None means any. A token's `tools` claim takes its place.
    std::vector<std::string> tools{};
    std::optional<View> view{};
    /// For a client that comes back with state. It needs `cached_layout` too.
    std::optional<Resume> resume{};
    /// The client checks hashes and asks for resends, so in protocol 2 its keyframes carry no cells.
    bool fastResync{};
    /// The groups that a player belongs to. Only in dev mode, or with a server's or an admin's token.
    std::vector<std::string> groups{};
    /// Protocol 2: send Batch.impacts.
    bool impacts{};
};

struct Vec3 {
    double x{};
    double y{};
    double z{};
};

/// Where a player is.
struct Move {
    std::optional<Vec3> to{};
    /// The last Answer.teleports on this connection. A move from before a teleport is dropped.
    std::uint32_t teleports{};
};

/// An instance (`spawner`, with `index` or `key`) or a point (`at`).
struct Target {
    std::string spawner{};
    std::optional<std::uint32_t> index{};
    /// The spawner's layout hash that `index` was taken from.
    std::optional<std::uint32_t> layout{};
    std::string key{};
    std::optional<Vec3> at{};
    std::optional<Vec3> direction{};
    /// The wall that a point is meant for.
    std::string wall{};
};

/// A player's intent. The server takes the damage from the world's tools.
struct UseTool {
    std::string tool{};
    std::optional<Target> target{};
    /// For a tool that builds or plants at the target's point. The owner is the player, unless this names one of its groups.
    double yaw{};
    std::string owner{};
};

struct Damage {
    std::string type{};
    double amount{};
    double depth{};
    double radius{};
};

/// A game server's hit, taken on trust.
struct Hit {
    std::string player{};
    std::optional<Damage> damage{};
    std::optional<Target> target{};
};

struct PlayerAt {
    std::string player{};
    std::optional<Vec3> at{};
    /// In a report: pins the view of every observer with this player's subject to a circle of this radius around `at`.
    double viewRadius{};
};

/// Answered with the `wall` and `at` of the first material on the way, if there is any.
struct Raycast {
    std::optional<Vec3> from{};
    std::optional<Vec3> to{};
};

struct Blocker {
    std::string id{};
    std::string type{};
    std::optional<Vec3> at{};
    double radius{};
    /// 0 to stay until it is removed.
    std::uint64_t ttlMillis{};
};

/// A wall or a territory, as a world file gives it.
struct Definition {
    std::string name{};
    std::string json{};
};

/// Sweeps now: everything, one spawner, or some of its instances.
struct Respawn {
    std::string spawner{};
    std::vector<std::uint32_t> indices{};
    bool force{};
};

/// Up to 64 walls, which are all built or all refused.
struct PutWalls {
    std::vector<Definition> walls{};
    /// Builds nothing, and answers with `dry_runs`.
    bool dryRun{};
};

/// Repairs a wall: to a depth in metres or all the way, and within a radius of a point or all over.
struct Repair {
    std::string wall{};
    std::optional<double> depth{};
    std::optional<Vec3> at{};
    std::optional<double> radius{};
};

/// Takes this many metres off the whole of a wall.
struct Erode {
    std::string wall{};
    double depth{};
};

/// Answered with the instance's `index`. The same key again changes nothing.
struct Plant {
    std::string spawner{};
    std::string key{};
    std::string mesh{};
    std::optional<Vec3> at{};
    double yaw{};
    double pitch{};
    double roll{};
    /// Left out, it is 1 on each axis.
    std::optional<Vec3> scale{};
    std::string owner{};
};

/// Opens or closes a door that the player owns, or that nobody does.
struct SetOpen {
    std::string wall{};
    bool open{};
};

struct Request {
    /// From 1 up, and answered once. A `move` or `report_player` can have 0, to be answered only if it is refused.
    std::uint64_t sequence{};

    // Set exactly one of the rest, not counting player, groups, ifEpoch.

    /// From a player.
    std::optional<Move> move{};
    std::optional<UseTool> useTool{};
    /// From a game server.
    std::optional<Hit> hit{};
    /// Makes one of its players a pawn, until it disconnects or reports that player with no `at`.
    std::optional<PlayerAt> reportPlayer{};
    /// Moves a player who has a connection of their own.
    std::optional<PlayerAt> teleport{};
    std::optional<Raycast> raycast{};
    std::optional<Blocker> putBlocker{};
    std::optional<std::string> removeBlocker{};
    std::optional<Definition> putWall{};
    std::optional<std::string> repairWall{};
    std::optional<std::string> removeWall{};
    std::optional<Definition> putTerritory{};
    std::optional<std::string> removeTerritory{};
    std::optional<std::string> setSeason{};
    std::optional<Respawn> respawn{};
    /// Asks why an instance has not respawned.
    std::optional<Target> explain{};
    /// From anyone. Checks come only while the world has debugging on.
    std::optional<bool> watchBlockingChecks{};
    /// Repairs the wall of this name and all that are joined to it, from the ground up.
    std::optional<std::string> repairStructure{};
    /// From a game server that builds, changes or plants: the player whose rights are checked. With none, nothing is.
    std::string player{};
    /// That player's groups, or those of a hit's player.
    std::vector<std::string> groups{};
    /// From a game server that changes one wall: refuse if the wall has changed since this epoch or world version.
    std::optional<std::uint64_t> ifEpoch{};
    /// From a game server.
    std::optional<PutWalls> putWalls{};
    /// Its JSON has any of material, owner, tags and open.
    std::optional<Definition> patchWall{};
    std::optional<Repair> repair{};
    std::optional<Erode> erodeWall{};
    std::optional<Plant> plant{};
    std::optional<Target> removePlanted{};
    /// From a player.
    std::optional<SetOpen> setOpen{};
    /// From a game server. Puts the whole world back to its layout. It must be true.
    std::optional<bool> reset{};
};

struct Mismatch {
    std::uint32_t shard{};
    std::uint32_t clientHash{};
    std::uint32_t serverHash{};
    std::uint64_t epoch{};
};

/// What a client holds of a shard, from some index on, in up to 32 KiB.
struct Snapshot {
    /// As in a replacement.
    std::string items{};
    /// The first index that did not fit.
    std::optional<std::uint32_t> nextIndex{};
};

struct Audit {
    /// An index set: the shards in which the client holds anything.
    std::string held{};
    /// Protocol 2, in place of `held`. An index set: the shards of a batch whose check failed. Only their hashes are sent.
    std::string only{};
};

/// The server acts on one a cooldown, and keeps what comes sooner until then.
struct Report {
    /// Shards that have failed their second look, and have not been reported yet.
    std::vector<Mismatch> mismatches{};
    /// The first of those, as the client held it at its `epoch`.
    std::optional<Snapshot> evidence{};
    /// Shards to be sent again, whole.
    std::vector<std::uint32_t> resend{};
    /// Asks for the hash of every shard in view, after a lost batch or a view hash that no shard explains.
    std::optional<Audit> audit{};
    /// Everything that was reported matches again.
    bool healed{};
};

struct ProbeReply {
    std::uint32_t id{};
    /// Worked out afresh, like the hashes below.
    std::uint32_t viewHash{};
    /// Shards whose hash is not the one last published for them.
    std::vector<std::uint32_t> suspects{};
    /// If `view_hash` is not that of the probe's batch: the shards that it holds, up to 4,096, and their hashes.
    std::vector<std::uint32_t> shards{};
    std::vector<std::uint32_t> hashes{};
    std::optional<Snapshot> snapshot{};
};

/// Asks for the events after a cursor. The answer comes once there are some, or empty after at most 25 s.
struct ReadEvents {
    /// Empty for the oldest event that is kept, or "now" for only those that are yet to come.
    std::string after{};
    /// None means all.
    std::vector<std::string> kinds{};
};

/// One binary WebSocket message from a client, of at most 64 KiB.
struct ClientMessage {
    /// In the first message, and only there.
    std::optional<Hello> hello{};
    /// Up to 1,024, applied in order.
    std::vector<Request> requests{};
    /// Takes the place of the last view.
    std::optional<View> view{};
    std::optional<Report> report{};
    std::optional<ProbeReply> probeReply{};
    /// A newer token for the same subject and role, sent before the last one expires.
    std::string token{};
    /// From a game server. It is answered with one `events`, and takes the place of one that is still unanswered.
    std::optional<ReadEvents> readEvents{};
};

struct DamageFactor {
    std::string damageType{};
    double factor{};
};

/// What a client needs to predict a hit. It erodes its depth times its type's factor, divided by the resistance.
struct Material {
    std::string name{};
    double resistance{};
    /// A damage type with none takes that of its nearest parent, or else 1.
    std::vector<DamageFactor> damageFactors{};
};

struct Welcome {
    /// The version that both sides now speak.
    std::uint32_t protocolVersion{};
    std::uint64_t clientId{};
    Role role{};
    std::string subject{};
    /// Differs once nothing from before is valid any more.
    std::uint64_t incarnation{};
    /// Unless this is Hello.cached_layout, the Layout follows in pages.
    std::uint32_t layout{};
    /// Unless this is set, drop all state: the world is sent afresh.
    bool resumed{};
    /// Protocol 2: the world's materials, in order of name, for as many as fit in 8 KiB.
    std::vector<Material> materials{};
};

/// A piece of a serialized Layout. The pieces come in order, before the first Batch.
struct LayoutPage {
    std::uint32_t totalBytes{};
    std::string data{};
};

struct Reward {
    std::string id{};
    std::string item{};
    std::uint32_t count{};
    std::string quality{};
};

/// An instance (`spawner` and `index`) or a wall that a hit reached.
struct TargetResult {
    Outcome outcome{};
    std::string spawner{};
    std::uint32_t index{};
    std::optional<double> remaining{};
    std::string wall{};
    std::uint32_t cellsBroken{};
    std::uint32_t cellsFallen{};
    /// The one that protected it.
    std::string territory{};
};

/// One reason why an instance has not respawned.
struct Wait {
    /// removed, actor, territory, season, delay, blocker or sweep.
    std::string reason{};
    /// The blocker or territory.
    std::string name{};
    std::optional<std::uint64_t> millisLeft{};
    std::string detail{};
};

/// What would come of building a wall. Each list has at most 8 names.
struct DryRun {
    std::string wall{};
    /// The walls that are in its way.
    std::vector<std::string> overlaps{};
    /// It stands if this is 0.
    std::uint32_t cellsFalling{};
    /// The territories that it lies in, and the owner of each.
    std::vector<std::string> territories{};
    std::vector<std::string> owners{};
    /// The territory that would refuse the request's player.
    std::string protectedBy{};
};

struct Answer {
    std::uint64_t sequence{};
    /// The strongest of the targets' outcomes.
    Outcome outcome{};
    /// Why it was refused, or a warning, for a person to read.
    std::string message{};
    /// Health or uses, if one instance was reached.
    std::optional<double> remaining{};
    std::vector<Reward> rewards{};
    std::vector<TargetResult> targets{};
    /// What a point hit on walls had left once it was through them all.
    std::optional<double> depthLeft{};
    /// What it changed is shown once Batch.version reaches this. 0 if it changed nothing that clients see.
    std::uint64_t version{};
    /// How many more there were than fit in a message.
    std::uint32_t omittedRewards{};
    std::uint32_t omittedTargets{};
    std::optional<Vec3> at{};
    std::string wall{};
    /// How often the player has been teleported on this connection.
    std::uint32_t teleports{};
    std::uint32_t respawned{};
    std::vector<Wait> waitingFor{};
    /// After a repair: the damaged cells that now stand intact. If others fell again, the wall is among the `targets`.
    std::uint32_t cellsRepaired{};
    /// The damaged walls to repair before those cells can stand, in order. At most 20.
    std::vector<std::string> needs{};
    /// The territory that refused the request, or that protected one of the `targets`.
    std::string territory{};
    /// After a repair: the cubic metres of material that were added.
    double restored{};
    /// After a change to one `wall`: the share of its material that is left, which is 0 once it is destroyed, and its epoch.
    std::optional<double> shareLeft{};
    std::uint64_t epoch{};
    /// The instance that was planted or removed.
    std::string spawner{};
    std::optional<std::uint32_t> index{};
    /// One for each wall of a dry run, in order. Those that do not fit in a message are counted in `omitted_targets`.
    std::vector<DryRun> dryRuns{};
    /// Protocol 2: where a point hit first met a wall, and where it left the last one if it got through them all.
    std::optional<Vec3> entry{};
    std::optional<Vec3> exit{};
};

/// From its origin a wall runs along its own +X and rises along its own +Z. It fills its own Y from 0 (the front)
/// to `thickness`. Roll about X is applied first, then pitch about Y, then yaw about Z.
struct Wall {
    std::string name{};
    std::uint32_t shard{};
    std::optional<Vec3> origin{};
    double yaw{};
    double pitch{};
    double roll{};
    std::uint32_t columns{};
    std::uint32_t rows{};
    double cellSize{};
    double thickness{};
    std::uint32_t subdivision{};
    std::string material{};
    /// Four numbers an opening, in cells: column, row, columns, rows.
    std::vector<std::uint32_t> openings{};
    /// A subject or a group.
    std::string owner{};
    std::vector<std::string> tags{};
    /// The wall in which this one is a door, a shutter or a pane.
    std::string attachedTo{};
    /// It stops nothing, so do not show it in its place.
    bool open{};
    /// Protocol 2: add it to the hash of the wall's shard. It covers what can change in place, and is 0 in a Layout.
    std::uint32_t definitionHash{};
};

struct ShardUpdate {
    std::uint32_t shard{};
    UpdateKind kind{};
    /// Bit-packed instances, cells or planted instances, as the shard is a chunk, a wall or a square of ground.
    std::string items{};
    /// Sent when this update brings the shard fully up to date: its hash, and the world version of its last change.
    std::optional<std::uint32_t> hash{};
    std::uint64_t epoch{};
    /// A wall that was built while the world ran, with its first update. Of two of one name, the higher shard stands.
    /// In protocol 2, also the new definition of any wall that has been changed in place.
    std::optional<Wall> wall{};
    /// The wall has been taken away. Ignore this for a shard that you do not know.
    bool removed{};
    /// The shard is no longer in view. Go back to what the layout says of it.
    bool left{};
};

struct Settings {
    std::uint32_t desyncCheckDelayMillis{};
    std::uint32_t resyncRequestCooldownMillis{};
    /// This connection's budget.
    std::uint32_t maxBytesPerSecond{};
};

struct Item {
    std::uint32_t shard{};
    std::uint32_t index{};
};

/// The server asks what the client holds: its hashes, or with `from`, one shard's items.
struct Probe {
    std::uint32_t id{};
    std::optional<Item> from{};
};

/// Apply it in one step. With no updates it is a heartbeat.
struct Batch {
    /// From 1 up on each connection, with no gaps.
    std::uint64_t number{};
    /// Once it is applied, every shard that the client holds whole has every change up to this world version.
    std::uint64_t version{};
    std::vector<ShardUpdate> updates{};
    /// The world hash of all that the client should hold once it is applied. Sent only when that is exact.
    std::optional<std::uint32_t> viewHash{};
    /// Set until the state from before this connection has all been sent.
    bool catchingUp{};
    /// In the first batch, and whenever they change.
    std::optional<Settings> settings{};
    /// The last round trip that the server measured. Sent with `view_hash`.
    std::optional<std::uint32_t> pingMillis{};
    /// Answer it once the updates are applied.
    std::optional<Probe> probe{};
    /// Only from a server in dev mode: give this item another value, to watch it heal.
    std::optional<Item> corrupt{};
    /// Protocol 2: in place of `updates`, all of them as one stream of bits, with one check for all of their shards.
    std::string packed{};
    /// The shapes of the walls that `packed` builds: each is a Wall with no name, shard, origin or yaw.
    std::vector<Wall> wallShapes{};
    /// Protocol 2, if the hello asked: the hits that have just landed in view, as one stream of bits.
    std::string impacts{};
    /// The damage types and players that `impacts` refers to.
    std::vector<std::string> impactNames{};
    /// Protocol 2: the world has been reset. Before the updates, drop every shard as if it had left the view.
    bool reset{};
};

/// One look for blockers around an instance. Draw it for 10 s: green if something blocks, red if not.
struct BlockingCheck {
    std::string spawner{};
    std::uint32_t index{};
    std::optional<Vec3> at{};
    double radius{};
    bool blocked{};
    /// Whether it was for the end of an actor, rather than a respawn.
    bool forActor{};
};

struct EventWall {
    std::string wall{};
    std::uint32_t cellsChanged{};
    std::uint32_t cellsBroken{};
    std::uint32_t cellsFallen{};
    /// It has nothing left.
    bool destroyed{};
};

struct EventInstance {
    std::string spawner{};
    std::uint32_t index{};
    /// Afterwards: 0 for standing, and otherwise its value in a shard.
    std::uint32_t state{};
};

/// A change to the world. docs/reference/history.md describes the kinds. A field that does not apply is left out.
struct Event {
    std::string cursor{};
    /// Since 1970, UTC.
    std::uint64_t timeMillis{};
    std::uint64_t version{};
    std::string kind{};
    std::string subject{};
    std::string player{};
    std::string tool{};
    std::string damageType{};
    std::optional<Vec3> at{};
    std::optional<Vec3> direction{};
    std::string wall{};
    std::string spawner{};
    std::optional<std::uint32_t> index{};
    /// Of a territory, a blocker or a season, or what else the kind says.
    std::string name{};
    /// The id of the rollback that it is part of.
    std::uint64_t rollback{};
    /// Every wall that it changed.
    std::vector<EventWall> walls{};
    /// The first 10 of the `instance_count` that it changed.
    std::vector<EventInstance> instances{};
    std::uint32_t instanceCount{};
};

struct EventPage {
    /// The ReadEvents.after that this answers.
    std::string after{};
    std::vector<Event> events{};
    /// The cursor to ask with next.
    std::string next{};
    /// Why the feed cannot be read from there. Asking again would not help.
    std::string error{};
    /// With `error`: the cursor is too old, or from another feed.
    bool cursorLost{};
};

/// One binary WebSocket message from the server, of at most 16 KiB. Read its fields in this order.
struct ServerMessage {
    std::optional<Welcome> welcome{};
    std::optional<LayoutPage> layoutPage{};
    std::vector<Answer> answers{};
    std::optional<Batch> batch{};
    std::vector<BlockingCheck> blockingChecks{};
    /// After the welcome, and in answer to each new token: how long the token lasts from now. Never in dev mode.
    std::optional<std::uint64_t> tokenMillisLeft{};
    /// The world is at this socket URL. Close this connection, and join or resume there. Only from a cluster.
    std::string redirect{};
    /// After the welcome: up to 8 other nodes' socket URLs, to try if this one is lost. Only from a cluster.
    std::vector<std::string> otherUrls{};
    std::optional<EventPage> events{};
};

struct ResourceType {
    std::string name{};
    std::string tag{};
    std::vector<std::string> meshes{};
    /// Whether a hit instance is shown as a stand-in, and whether that falls once it is depleted.
    bool hasActor{};
    bool simulatePhysics{};
    /// The damage types that it takes, with their children. Empty for any.
    std::vector<std::string> damageTypes{};
};

struct Spawner {
    std::string name{};
    /// Of its Placements.
    std::uint32_t layoutHash{};
    std::uint32_t instances{};
    /// Its chunks are the shards from `first_shard` on.
    std::uint32_t firstShard{};
    std::uint32_t chunks{};
};

/// It has `damage`, or else one of the fields from `build` on.
struct Tool {
    std::string name{};
    std::optional<Damage> damage{};
    double range{};
    std::uint64_t cooldownMillis{};
    /// The shape that it builds: a Wall with no shard, origin or yaw.
    std::optional<Wall> build{};
    /// With `build`: the target must name the wall to attach it to.
    bool attaches{};
    /// The material that it changes a wall to.
    std::string upgrade{};
    bool repairs{};
    /// The mesh that it plants.
    std::string plant{};
    bool removes{};
};

struct Layout {
    std::uint32_t hash{};
    std::vector<ResourceType> resourceTypes{};
    std::vector<Spawner> spawners{};
    std::vector<Wall> walls{};
    std::vector<Tool> tools{};
    double maxSpeed{};
};

/// A spawner's instances, a column a property. Fetched over HTTP. An empty column means 0 for an angle, 1 for
/// `scale_z`, and the same as `scale_z` for the other two scales.
struct Placements {
    std::uint32_t layoutHash{};
    std::vector<std::string> meshNames{};
    /// Positions in `mesh_names`.
    std::vector<std::uint32_t> meshes{};
    std::vector<float> x{};
    std::vector<float> y{};
    std::vector<float> z{};
    std::vector<float> yaw{};
    std::vector<float> pitch{};
    std::vector<float> roll{};
    std::vector<float> scaleX{};
    std::vector<float> scaleY{};
    std::vector<float> scaleZ{};
};

/// An instance that was planted while the world ran. Its serialized bytes are its value in a shard of planted instances.
struct Planted {
    std::string spawner{};
    std::string mesh{};
    /// A subject or a group.
    std::string owner{};
    /// 0 for standing, and otherwise the value of any other instance.
    std::uint32_t state{};
    float scaleX{};
    float scaleY{};
    float scaleZ{};
    float pitch{};
    float roll{};
    float yaw{};
    float x{};
    float y{};
    float z{};
};

}
