#include "occlusion/draw_tables.hpp"

#include <algorithm>
#include <tuple>

#include "gpu/view_math.hpp"
#include "occlusion/recording.hpp"

namespace tessera::occlusion {
namespace {

using gpu::require;

static_assert(static_cast<std::uint32_t>(TriangleCulling::dropClockwise) == hlsl::dropsClockwise);
static_assert(static_cast<std::uint32_t>(TriangleCulling::dropCounterClockwise) == hlsl::dropsCounterClockwise);

constexpr hlsl::uint2 hole{hlsl::noObject, 0};
constexpr std::uint32_t membersBetweenHoles = 16;
constexpr std::uint32_t longestShift = 64;
// An object takes four elements of the instance buffer's view.
constexpr std::uint64_t mostIds = mostElements / 4;
// Two lists of five-word commands share a view, in a buffer that grows by half.
constexpr std::uint64_t mostEntries = mostElements / 15;
static_assert(std::uint64_t{IndirectCuller::maxObjects} * 6 / 5 < mostEntries);

hlsl::PartRecord recordOf(const Box& box) {
  hlsl::PartRecord record{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    record.centre[axis] = box.low[axis] / 2 + box.high[axis] / 2;
    record.halfSize[axis] = box.high[axis] / 2 - box.low[axis] / 2;
  }
  return record;
}

std::uint32_t flagsOf(const IndirectMesh& mesh) {
  return static_cast<std::uint32_t>(mesh.triangleCulling) | (mesh.parts.size() > 1 ? hlsl::partIsOneOfSeveral : 0) |
         (mesh.primitives == Primitives::points ? hlsl::partIsPoints : 0) |
         (mesh.primitives == Primitives::lines ? hlsl::partIsLines : 0);
}

void validateMesh(const IndirectMesh& mesh) {
  require(!mesh.parts.empty(), "an IndirectMesh needs a part");
  require(mesh.batch < mostEntries, "number batches densely, from 0");
  for (const MeshPart& part : mesh.parts) {
    gpu::validate(part.bounds);
    require(mesh.triangleCulling == TriangleCulling::off ||
                (mesh.primitives == Primitives::triangles && part.indexCount / 3 <= hlsl::partTriangles),
            "triangle culling needs triangles, in parts of at most mostTrianglesInPart: see splitIntoParts");
  }
}

}  // namespace

void DrawTables::setMesh(std::uint32_t id, const IndirectMesh& given) {
  require(id < mostEntries, "number meshes densely, from 0");
  validateMesh(given);
  if (id >= meshes_.size()) meshes_.resize(id + 1);
  Mesh& mesh = meshes_[id];
  const auto partCount = static_cast<std::uint32_t>(given.parts.size());
  const std::uint32_t flags = flagsOf(given);
  if (mesh.partCount != partCount) wait(id);
  drawsStale_ |= mesh.batch != given.batch || mesh.order != given.order || mesh.flags != flags;
  mesh.batch = given.batch;
  mesh.order = given.order;
  mesh.flags = flags;
  mesh.partCount = partCount;

  mesh.records.clear();
  if (partCount > 1) {
    Box whole = given.parts[0].bounds;
    for (const MeshPart& part : given.parts) {
      gpu::include(whole, part.bounds.low);
      gpu::include(whole, part.bounds.high);
    }
    mesh.records.push_back(recordOf(whole));
  }
  for (std::uint32_t i = 0; i < partCount; ++i) {
    hlsl::PartRecord& record = mesh.records.emplace_back(recordOf(given.parts[i].bounds));
    record.firstIndex = given.parts[i].firstIndex;
    record.indexCount = given.parts[i].indexCount;
    record.mesh = id;
    record.baseVertex = static_cast<std::uint32_t>(given.baseVertex);
    record.flags = flags | (i == 0 ? hlsl::partIsFirst : 0);
    record.historyBit = 1U << (std::uint64_t{32} * i / partCount);
  }
  if (!mesh.waiting) writeRecords(mesh);
}

void DrawTables::removeMesh(std::uint32_t id) {
  Mesh& mesh = existing(id);
  require(mesh.living == 0, "a mesh cannot be removed while an object uses it");
  abandonEntries(mesh);
  abandoned_ += std::exchange(mesh.recordRoom, 0);
  mesh.partCount = 0;
  mesh.members.clear();
  drawsStale_ = true;
}

void DrawTables::setObject(std::uint32_t id, std::uint32_t meshId, std::uint64_t order) {
  require(id < mostIds, "number objects densely, from 0");
  Mesh& mesh = existing(meshId);
  if (id >= objects_.size()) objects_.resize(id + 1);
  objectIdCount_ = std::max(objectIdCount_, id + 1);
  if (objects_[id].mesh == meshId && mesh.members[objects_[id].member].order == order) return;
  if (objects_[id].mesh != none) removeObject(id);
  objects_[id].mesh = meshId;
  ++mesh.living;
  if (!mesh.waiting && insertNearHole(mesh, {order, id})) return;
  wait(meshId);
  objects_[id].member = static_cast<std::uint32_t>(mesh.members.size());
  mesh.members.push_back({order, id});
}

void DrawTables::removeObject(std::uint32_t id) {
  require(id < objects_.size() && objects_[id].mesh != none, "the IndirectCuller has no object with that id");
  const Place place = std::exchange(objects_[id], {});
  Mesh& mesh = meshes_[place.mesh];
  mesh.members[place.member].alive = false;
  --mesh.living;
  if (mesh.members.size() > 4 * mesh.living + longestShift) wait(place.mesh);
  if (!mesh.waiting) writeMember(mesh, place.member);
}

void DrawTables::clear() {
  for (Mesh& mesh : meshes_) {
    for (const Member& member : mesh.members) objects_[member.object] = {};
    mesh.members.clear();
    mesh.partCount = mesh.living = mesh.entryRoom = mesh.recordRoom = 0;
  }
  objectIdCount_ = 0;
  entries_.clear();
  parts_.clear();
  abandoned_ = entriesUsed_ = 0;
  drawsStale_ = true;
}

DrawTables::Mesh& DrawTables::existing(std::uint32_t id) {
  require(id < meshes_.size() && meshes_[id].partCount != 0, "the IndirectCuller has no mesh with that id");
  return meshes_[id];
}

void DrawTables::wait(std::uint32_t id) {
  if (!std::exchange(meshes_[id].waiting, true)) waiting_.push_back(id);
}

bool DrawTables::insertNearHole(Mesh& mesh, const Member& member) {
  std::vector<Member>& members = mesh.members;
  const auto size = static_cast<std::uint32_t>(members.size());
  const auto place = static_cast<std::uint32_t>(std::ranges::lower_bound(members, member) - members.begin());
  const auto fill = [&](std::uint32_t free, std::uint32_t target) {
    while (free != target) {
      const std::uint32_t next = free < target ? free + 1 : free - 1;
      members[free] = members[next];
      writeMember(mesh, std::exchange(free, next));
    }
    members[target] = member;
    writeMember(mesh, target);
    return true;
  };
  for (std::uint32_t distance = 0; distance < longestShift; ++distance) {
    if (distance < place && !members[place - 1 - distance].alive) return fill(place - 1 - distance, place - 1);
    const std::uint32_t after = place + distance;
    if (after < size && !members[after].alive) return fill(after, place);
    if (after == size && (size + 1) * mesh.partCount <= mesh.entryRoom) {
      members.emplace_back();
      return fill(after, place);
    }
  }
  return false;
}

void DrawTables::writeMember(const Mesh& mesh, std::uint32_t index) {
  const Member& member = mesh.members[index];
  if (member.alive) objects_[member.object].member = index;
  std::uint32_t record = mesh.firstRecord + (mesh.partCount > 1 ? 1 : 0);
  for (hlsl::uint2& entry : entries_.edit(mesh.firstEntry + index * mesh.partCount, mesh.partCount)) {
    entry = member.alive ? hlsl::uint2{member.object, record++} : hole;
  }
}

void DrawTables::writeRecords(const Mesh& mesh) {
  std::ranges::copy(mesh.records,
                    parts_.edit(mesh.firstRecord, static_cast<std::uint32_t>(mesh.records.size())).begin());
}

void DrawTables::sortAndSpread(Mesh& mesh) {
  std::vector<Member>& members = mesh.members;
  std::erase_if(members, [](const Member& member) { return !member.alive; });
  if (!std::ranges::is_sorted(members)) std::ranges::sort(members);
  members.resize(mesh.living + mesh.living / membersBetweenHoles);
  for (std::uint32_t i = mesh.living; i-- > 0;) {
    const std::uint32_t target = i + i / membersBetweenHoles;
    const Member member = members[i];
    members[target] = member;
    objects_[member.object].member = target;
    if ((i + 1) % membersBetweenHoles == 0) members[target + 1] = {member.order, member.object, false};
  }
}

void DrawTables::abandonEntries(Mesh& mesh) {
  if (mesh.entryRoom != 0) std::ranges::fill(entries_.edit(mesh.firstEntry, mesh.entryRoom), hole);
  abandoned_ += std::exchange(mesh.entryRoom, 0);
}

void DrawTables::layOut(Mesh& mesh) {
  abandonEntries(mesh);
  const auto memberCount = static_cast<std::uint32_t>(mesh.members.size());
  mesh.firstEntry = entriesUsed_;
  mesh.entryRoom = (memberCount + memberCount / 8) * mesh.partCount;
  entriesUsed_ += mesh.entryRoom;
  entries_.extend(entriesUsed_, hole);
  if (mesh.recordRoom < mesh.records.size()) {
    abandoned_ += std::exchange(mesh.recordRoom, static_cast<std::uint32_t>(mesh.records.size()));
    mesh.firstRecord = parts_.size();
    parts_.extend(mesh.firstRecord + mesh.recordRoom);
  }
  writeRecords(mesh);
  for (std::uint32_t i = 0; i < memberCount; ++i) writeMember(mesh, i);
}

void DrawTables::arrange() {
  if (waiting_.empty() && !drawsStale_) return;
  const auto roomFor = [](const Mesh& mesh) { return (std::uint64_t{mesh.living} * 6 / 5 + 2) * mesh.partCount; };
  std::uint64_t afresh = 0;
  std::uint64_t appended = entriesUsed_;
  std::uint64_t abandoned = abandoned_;
  for (const Mesh& mesh : meshes_) {
    afresh += roomFor(mesh);
    appended += mesh.waiting ? roomFor(mesh) : 0;
    abandoned += mesh.waiting ? mesh.entryRoom : 0;
  }
  require(afresh < mostEntries, "occlusion culling is limited to 7,400,000 objects, counting each part of each",
          ErrorKind::limit);
  if (abandoned > afresh || appended >= mostEntries) {
    entries_.clear();
    parts_.clear();
    abandoned_ = entriesUsed_ = 0;
    for (std::uint32_t id = 0; id < meshes_.size(); ++id) {
      meshes_[id].entryRoom = meshes_[id].recordRoom = 0;
      wait(id);
    }
  }
  for (const std::uint32_t id : waiting_) {
    Mesh& mesh = meshes_[id];
    mesh.waiting = false;
    if (mesh.partCount == 0) continue;
    sortAndSpread(mesh);
    layOut(mesh);
  }
  waiting_.clear();
  // Whole groups, and an entry beyond the last mesh's, whose rank counts them all.
  entries_.extend(gpu::alignUp(entriesUsed_ + 1, hlsl::cullGroupSize), hole);
  listDraws();
  drawsStale_ = false;
}

void DrawTables::listDraws() {
  drawOrder_.clear();
  for (std::uint32_t id = 0; id < meshes_.size(); ++id) {
    if (meshes_[id].entryRoom != 0) drawOrder_.push_back(id);
  }
  std::ranges::sort(drawOrder_, {},
                    [&](std::uint32_t id) { return std::tuple(meshes_[id].batch, meshes_[id].order, id); });
  const auto drawCount = static_cast<std::uint32_t>(drawOrder_.size());
  const std::uint32_t batchCount = drawOrder_.empty() ? 0 : meshes_[drawOrder_.back()].batch + 1;
  draws_.clear();
  draws_.extend(drawCount + batchCount + static_cast<std::uint32_t>(meshes_.size()));
  const std::span<hlsl::uint4> table = draws_.edit(0, draws_.size());

  layout_.batches.assign(batchCount, {});
  layout_.drawCount = drawCount;
  layout_.commandCount = layout_.jobCount = 0;
  for (std::uint32_t draw = 0; draw < drawCount; ++draw) {
    const Mesh& mesh = meshes_[drawOrder_[draw]];
    DrawList::Batch& batch = layout_.batches[mesh.batch];
    hlsl::uint4& batchRow = table[drawCount + mesh.batch];
    if (batch.mostCommands == 0) {
      batch.firstCommand = layout_.commandCount;
      batchRow = {draw, draw, batch.firstCommand};
    }
    ++batchRow[1];
    table[draw] = {mesh.firstEntry, mesh.firstEntry + mesh.entryRoom, mesh.flags, mesh.batch};
    table[drawCount + batchCount + drawOrder_[draw]] = {draw};

    const std::uint32_t jobs = (mesh.flags & hlsl::partCullingBits) != 0 ? mesh.entryRoom : 0;
    const std::uint32_t commands = jobs != 0 || mesh.partCount > 1 ? mesh.entryRoom : 1;
    batch.mostCommands += commands;
    layout_.commandCount += commands;
    layout_.jobCount += jobs;
  }
  layout_.maskWords = entries_.size() / 32;
}

void DrawTables::upload(gpu::Context& context) {
  if (entries_.changed() || parts_.changed() || draws_.changed()) ++layout_.revision;
  layout_.objectIdCount = objectIdCount();
  entries_.upload(context);
  parts_.upload(context);
  draws_.upload(context);
}

}  // namespace tessera::occlusion
