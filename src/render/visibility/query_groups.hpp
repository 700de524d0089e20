// The predication mode's depth passes: the objects in the frustum in groups, each with a query and a predicate.
#pragma once

#include <tessera/occlusion_queries.hpp>
#include <vector>

#include "render/common/recording.hpp"
#include "render/visibility/draw_runs.hpp"
#include "render/visibility/object_tree.hpp"

namespace tessera::render {

class QueryGroups {
 public:
  QueryGroups(ID3D12Device* device, Heaps& heaps, DrawOrder& order, const ObjectTree& tree, DrawRuns& runs);

  /// Forms the groups. Those that the last frame saw are drawn early, or with no history the largest.
  Draws chooseEarly(const Recording& frame, bool hasHistory);
  /// Tests every group against the depth so far.
  void query(const Recording& frame);
  /// After query(): the groups that are visible and were not drawn early.
  Draws chooseLate(gpu::Context& context);

  [[nodiscard]] const QueryResults& results() const { return results_; }
  /// For each slot, an index into results().
  [[nodiscard]] ID3D12Resource* groupOfObject() const { return groupBuffer_.get(); }

 private:
  struct Member {
    std::uint32_t slot;
    std::uint32_t fork;  // as ObjectTree::walk gives it
    double cost;
    Bounds<double> bounds;
  };

  struct Group {
    Range members;
    Bounds<double> bounds;
    double screenSize = 0;
    double priority = 0;  // of splitting it
    bool large = false;   // enough to be drawn early with no history
    Range draws;
  };

  void gather(const FrameView& view);
  void split(const FrameView& view);
  [[nodiscard]] Group groupOf(Range members, const FrameView& view) const;
  [[nodiscard]] QueryBox boxOf(const Group& group, const Scene& scene, const FrameView& view) const;
  void appendGroups(Draws& draws, const QueryResults& visible) const;
  void uploadGroups(gpu::Context& context, const Scene& scene);

  DrawOrder& order_;
  const ObjectTree& tree_;
  DrawRuns& runs_;
  OcclusionQueries queries_;
  Range ungroupedDraws_;
  std::vector<Member> members_;
  std::vector<Group> groups_;
  std::vector<QueryBox> boxes_;
  std::vector<std::uint32_t> slots_, sources_, groupOfSlot_, groupedSlots_;
  gpu::Resource groupBuffer_;
  QueryResults results_, early_;
};

}  // namespace tessera::render
