#include "render/visibility/query_groups.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "render/common/frustum.hpp"
#include "render/visibility/depth_order.hpp"

namespace tessera::render {
namespace {

// A query and its two predicates cost as much as thousands of triangles.
constexpr std::size_t mostGroups = 256;
// What an object costs beside its triangles, in triangles.
constexpr double objectCost = 16;
// With no history, one group in this many is drawn early.
constexpr std::size_t groupsForEachEarly = 8;

}  // namespace

QueryGroups::QueryGroups(ID3D12Device* device, Heaps& heaps, DrawOrder& order, const ObjectTree& tree, DrawRuns& runs)
    : order_(order), tree_(tree), runs_(runs), queries_(device, heaps.takeRange(OcclusionQueries::descriptorCount)) {}

Draws QueryGroups::chooseEarly(const Recording& frame, bool hasHistory) {
  gpu::Context& context = frame.context;
  const Scene& scene = frame.scene;
  const FrameView& view = frame.cullingView;
  runs_.clear();
  gather(view);
  split(view);
  std::ranges::sort(groups_, std::greater{}, &Group::screenSize);
  for (std::size_t i = 0; i < gpu::divideUp(groups_.size(), groupsForEachEarly); ++i) {
    groups_[i].large = groups_[i].screenSize >= groups_[0].screenSize / 16;
  }
  std::ranges::sort(groups_, {}, [&](const Group& group) { return farthestExtent(group.bounds, view); });

  groupOfSlot_.resize(std::max<std::size_t>(groupOfSlot_.size(), scene.objects().slotCount()), DrawOrder::none);
  boxes_.clear();
  sources_.clear();
  for (Group& group : groups_) {
    // Groups change little from frame to frame, so one member can stand for the rest.
    const std::uint32_t before = groupOfSlot_[members_[group.members.first].slot];

    if (hasHistory) {
      sources_.push_back(before < results_.count ? before : OcclusionQueries::assumeHidden);
    } else {
      sources_.push_back(group.large ? OcclusionQueries::assumeVisible : OcclusionQueries::assumeHidden);
    }
    boxes_.push_back(boxOf(group, scene, view));
    slots_.clear();
    for (const Member& member : std::span(members_).subspan(group.members.first, group.members.count)) {
      if (!order_.bucketOf(member.slot).transparent) slots_.push_back(member.slot);
    }
    order_.sort(slots_);
    group.draws = runs_.add(slots_, Sharing::depthState);
  }
  runs_.upload(context);
  uploadGroups(context, scene);
  early_ = queries_.gather(context.list(), context.clock(), hasHistory ? results_ : QueryResults{}, sources_);
  Draws draws;
  runs_.appendTo(draws, ungroupedDraws_);
  appendGroups(draws, early_);
  return draws;
}

// Lines and points reach beyond their boxes, so no query may speak for them.
void QueryGroups::gather(const FrameView& view) {
  const Frustum frustum(view);
  members_.clear();
  slots_.clear();
  std::uint32_t forkSinceMember = 0;
  tree_.walk([&](const Bounds<double>& box) { return frustum.touches(box); },
             [&](const Bounds<double>& box) { return frustum.holds(box); },
             [&](std::uint32_t slot, std::uint32_t fork, bool /*held*/) {
               const DrawOrder::Bucket& bucket = order_.bucketOf(slot);
               forkSinceMember = std::min(forkSinceMember, fork);
               if (bucket.batch.topology == Topology::triangles) {
                 members_.push_back(
                     {slot, std::exchange(forkSinceMember, ~0U), bucket.triangles + objectCost, tree_.boundsOf(slot)});
               } else if (!bucket.transparent) {
                 slots_.push_back(slot);
               }
             });
  order_.sort(slots_);
  ungroupedDraws_ = runs_.add(slots_, Sharing::depthState);
}

// Follows the tree's branches, first where the most work could be drawn for the sake of a little that is visible.
void QueryGroups::split(const FrameView& view) {
  const auto add = [&](std::uint32_t first, std::uint32_t end) {
    groups_.push_back(groupOf({first, end - first}, view));
    std::ranges::push_heap(groups_, {}, &Group::priority);
  };
  groups_.clear();
  if (!members_.empty()) add(0, static_cast<std::uint32_t>(members_.size()));
  while (!groups_.empty() && groups_.size() < mostGroups && groups_.front().members.count > 1) {
    std::ranges::pop_heap(groups_, {}, &Group::priority);
    const auto [first, count] = groups_.back().members;
    groups_.pop_back();
    const auto others = std::span(members_).subspan(first + 1, count - 1);
    const auto fork =
        static_cast<std::uint32_t>(&*std::ranges::min_element(others, {}, &Member::fork) - members_.data());
    add(first, fork);
    add(fork, first + count);
  }
}

QueryGroups::Group QueryGroups::groupOf(Range members, const FrameView& view) const {
  Group group{members};
  double cost = 0;
  for (const Member& member : std::span(members_).subspan(members.first, members.count)) {
    include(group.bounds, member.bounds);
    cost += member.cost;
  }
  group.screenSize = screenSizeOf(group.bounds, view.camera);
  group.priority = members.count > 1 ? cost * group.screenSize : -1;
  return group;
}

QueryBox QueryGroups::boxOf(const Group& group, const Scene& scene, const FrameView& view) const {
  const glm::dvec3 eye = view.camera.position;
  if (group.members.count > 1) {
    constexpr double largest = std::numeric_limits<float>::max();
    const auto fromEye = [&](const glm::dvec3& point) {
      return plain(glm::vec3(glm::clamp(point - eye, -largest, largest)));
    };
    return {{fromEye(group.bounds.low), fromEye(group.bounds.high)}};
  }
  const Object& object = scene.objects()[members_[group.members.first].slot];
  const Bounds<float>& box = scene.meshes()[object.mesh.slot].bounds;
  glm::mat4 eyeFromObject(object.worldFromObject.linear);
  eyeFromObject[3] = {glm::vec3(object.worldFromObject.translation - eye), 1.0F};
  return {{plain(box.low), plain(box.high)}, plain(eyeFromObject)};
}

void QueryGroups::uploadGroups(gpu::Context& context, const Scene& scene) {
  for (const std::uint32_t slot : groupedSlots_) groupOfSlot_[slot] = DrawOrder::none;
  groupedSlots_.clear();
  for (std::uint32_t i = 0; i < groups_.size(); ++i) {
    for (const Member& member : std::span(members_).subspan(groups_[i].members.first, groups_[i].members.count)) {
      groupOfSlot_[member.slot] = i;
      groupedSlots_.push_back(member.slot);
    }
  }
  const auto living = std::span(groupOfSlot_).first(scene.objects().slotCount());
  context.reserve(groupBuffer_, living.size_bytes(), "query groups");
  std::ranges::copy(living, context.write<std::uint32_t>(groupBuffer_, 0, living.size()).begin());
  context.transition(groupBuffer_, gpu::computeRead);
}

void QueryGroups::query(const Recording& frame) {
  frame.targets.bindDepthToTest(frame.context);
  const auto [samples, quality] = gpu::standardSamples(frame.view.samples);
  const DepthTarget target{frame.targets.readOnlyDepthView(), DXGI_FORMAT_D32_FLOAT, samples, quality};
  results_ = queries_.query(frame.context.list(), frame.context.clock(), frame.cullingView.passView, target, boxes_);
}

Draws QueryGroups::chooseLate(gpu::Context& context) {
  Draws draws;
  appendGroups(draws, queries_.without(context.list(), context.clock(), results_, early_));
  return draws;
}

void QueryGroups::appendGroups(Draws& draws, const QueryResults& visible) const {
  for (std::uint32_t i = 0; i < groups_.size(); ++i) runs_.appendTo(draws, groups_[i].draws, visible[i]);
}

}  // namespace tessera::render
