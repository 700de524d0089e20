// The indirect culler's meshes and objects, kept in drawing order on the GPU at a cost that follows the change.
//
// Each mesh owns a run of entries, sorted and with holes. An edit shifts a few neighbours into a hole. A mesh
// that has none near is laid out afresh with room to spare, and all are once half of the table lies abandoned.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <tessera/indirect_culler.hpp>
#include <vector>

#include "occlusion/layouts.h"
#include "occlusion/paged_array.hpp"

namespace tessera::occlusion {

class DrawTables {
 public:
  /// What the last upload() put on the GPU.
  struct Layout {
    std::uint64_t revision = 0;
    std::uint32_t maskWords = 0;
    std::uint32_t drawCount = 0;
    std::uint32_t commandCount = 0;
    std::uint32_t jobCount = 0;
    std::uint32_t objectIdCount = 0;
    std::vector<DrawList::Batch> batches;
  };

  void setMesh(std::uint32_t id, const IndirectMesh& given);
  void removeMesh(std::uint32_t id);
  void setObject(std::uint32_t id, std::uint32_t meshId, std::uint64_t order);
  void removeObject(std::uint32_t id);
  void clear();

  /// One more than the highest id that an object has had since clear().
  [[nodiscard]] std::uint32_t objectIdCount() const { return objectIdCount_; }

  /// Whether the next arrange() and upload() will change anything.
  [[nodiscard]] bool edited() const {
    return drawsStale_ || !waiting_.empty() || entries_.changed() || parts_.changed();
  }
  /// Finds room for the edits. Throws Error if the tables would outgrow a buffer view.
  void arrange();
  /// Follows arrange().
  void upload(gpu::Context& context);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  gpu::Binding entries() { return gpu::uints(entries_.buffer()); }
  gpu::Binding parts() { return gpu::uint4s(parts_.buffer()); }
  gpu::Binding draws() { return gpu::uint4s(draws_.buffer()); }

 private:
  static constexpr std::uint32_t none = ~0U;

  // A hole keeps a key, so that the list stays sorted.
  struct Member {
    std::uint64_t order = 0;
    std::uint32_t object = 0;
    bool alive = true;

    auto operator<=>(const Member&) const = default;
  };

  struct Mesh {
    std::uint32_t batch = 0;
    std::uint64_t order = 0;
    std::uint32_t flags = 0;
    std::uint32_t partCount = 0;  // 0 if there is no such mesh
    std::vector<hlsl::PartRecord> records;
    std::vector<Member> members;  // sorted unless it waits to be laid out
    std::uint32_t living = 0;
    bool waiting = false;
    std::uint32_t firstEntry = 0;
    std::uint32_t entryRoom = 0;
    std::uint32_t firstRecord = 0;
    std::uint32_t recordRoom = 0;
  };

  struct Place {
    std::uint32_t mesh = none;
    std::uint32_t member = 0;
  };

  Mesh& existing(std::uint32_t id);
  void wait(std::uint32_t id);
  bool insertNearHole(Mesh& mesh, const Member& member);
  void writeMember(const Mesh& mesh, std::uint32_t index);
  void writeRecords(const Mesh& mesh);
  void sortAndSpread(Mesh& mesh);
  void layOut(Mesh& mesh);
  void abandonEntries(Mesh& mesh);
  void listDraws();

  std::vector<Mesh> meshes_;
  std::vector<Place> objects_;
  std::vector<std::uint32_t> waiting_;
  std::vector<std::uint32_t> drawOrder_;
  std::uint64_t abandoned_ = 0;  // entries and records
  std::uint32_t entriesUsed_ = 0;
  std::uint32_t objectIdCount_ = 0;
  bool drawsStale_ = true;
  PagedArray<hlsl::uint2> entries_{"culling entries"};
  PagedArray<hlsl::PartRecord> parts_{"mesh parts"};
  PagedArray<hlsl::uint4> draws_{"draw table"};
  Layout layout_;
};

}  // namespace tessera::occlusion
