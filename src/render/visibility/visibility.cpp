#include "render/visibility/visibility.hpp"

#include <algorithm>
#include <glm/ext/quaternion_geometric.hpp>

#include "render/common/frustum.hpp"

namespace tessera::render {

Visibility::Visibility(const Device& device, Heaps& heaps, GpuScene& gpuScene)
    : device_(device),
      heaps_(heaps),
      gpuScene_(gpuScene),
      choice_(device.adapter().kind),
      runs_(device.get(), gpuScene) {}

void Visibility::update(const Recording& frame) {
  const Camera& camera = frame.cullingView.camera;
  const Occlusion before = now_.mode;
  now_ = {frame.context.clock().current, chooseMode(frame)};
  if (now_.mode == Occlusion::off) {
    now_.counts = cullOnCpu(frame.scene, frame.cullingView);
    if (frame.settings.occlusion == Occlusion::automatic) {
      now_.counts.screensHidden = mostScreensHidden(camera);
      if (!choice_.allowsOff(now_.counts)) now_.mode = Occlusion::indirect;
    }
  }
  const bool sameTargets = std::exchange(targets_, frame.targets.desc()) == frame.targets.desc();
  const Changes changes = gpuScene_.order.lastChanges();
  const bool sameObjects = !changes.everything && changes.slots.size() <= frame.scene.objects().size() / 4;
  now_.hasHistory = continues(camera) && before == now_.mode && sameTargets && sameObjects;
  records_[now_.frame % records_.size()] = now_;

  if (now_.mode == Occlusion::off) return runs_.upload(frame.context);
  if (!compute_) compute_.emplace(device_, heaps_, gpuScene_);
  compute_->begin(frame);
}

Occlusion Visibility::chooseMode(const Recording& frame) {
  const RenderSettings& settings = frame.settings;
  if (settings.occlusion != Occlusion::automatic) return settings.occlusion;
  if (settings.show == Show::occlusion) return Occlusion::indirect;
  const FrameClock& clock = frame.context.clock();
  const Scene& scene = frame.scene;
  const Camera& camera = frame.cullingView.camera;
  const Record& arrived = records_[clock.completed % records_.size()];
  if (arrived.frame == clock.completed && arrived.frame > lastFrameLearnt_ && arrived.mode == Occlusion::indirect &&
      arrived.hasHistory) {
    choice_.learn(compute_->counts(arrived.frame));
    lastFrameLearnt_ = arrived.frame;
  }
  const bool changed = scene.objects().changesSince(objectCursor_).any() || camera.position != camera_.position ||
                       camera.orientation != camera_.orientation || camera.yFovRadians != camera_.yFovRadians ||
                       camera.halfHeight != camera_.halfHeight;
  const std::uint64_t samples = std::uint64_t{settings.width} * settings.height * settings.msaa;
  return choice_.choose(scene.objects().size(), scene.triangleCount(), samples, changed);
}

// False after what looks like a cut. A wrong guess costs time, and changes no pixel.
bool Visibility::continues(const Camera& camera) {
  constexpr float cosineOfHalfTheSharpestTurn = 0.966F;  // 30 degrees
  constexpr double longestStartMetres = 2;
  const Camera before = std::exchange(camera_, camera);
  const double stepBefore = std::exchange(cameraStepMetres_, glm::distance(camera.position, before.position));
  return cameraStepMetres_ <= 4 * stepBefore + longestStartMetres && camera.projection == before.projection &&
         std::abs(glm::dot(camera.orientation, before.orientation)) >= cosineOfHalfTheSharpestTurn;
}

DrawCounts Visibility::cullOnCpu(const Scene& scene, const FrameView& view) {
  DrawOrder& order = gpuScene_.order;
  const Frustum frustum(view);
  opaqueSlots_.clear();
  transparentSlots_.clear();
  tree_.update(scene);
  tree_.walk([&](const Bounds<double>& box) { return frustum.touches(box); },
             [&](const Bounds<double>& box) { return frustum.holds(box); },
             [&](std::uint32_t slot, std::uint32_t /*fork*/, bool held) {
               if (!held && !frustum.touches(scene, scene.objects()[slot])) return;
               (order.bucketOf(slot).transparent ? transparentSlots_ : opaqueSlots_).push_back(slot);
             });
  order.sort(opaqueSlots_);
  order.sort(transparentSlots_);
  runs_.clear();
  opaqueRuns_ = runs_.add(opaqueSlots_, Sharing::batch);
  transparentRuns_ = runs_.add(transparentSlots_, Sharing::batch);
  const DrawCounts counts{runs_.objects(), runs_.objects(), runs_.triangles(), runs_.triangles()};
  depthRuns_ = runs_.add(depthOrder_.sort(opaqueSlots_, order, tree_, view), Sharing::depthState);
  return counts;
}

double Visibility::mostScreensHidden(const Camera& camera) const {
  double screens = 0;
  for (const std::uint32_t slot : opaqueSlots_) screens += std::pow(screenSizeOf(tree_.boundsOf(slot), camera), 2);
  return std::max(screens - 1, 0.0);
}

Draws Visibility::drawsOf(Range runs) const {
  Draws draws;
  runs_.appendTo(draws, runs);
  return draws;
}

Draws Visibility::cullEarly(const Recording& frame) {
  if (now_.mode == Occlusion::off) return drawsOf(depthRuns_);
  if (now_.mode == Occlusion::indirect) return compute_->cullEarly(frame, now_.hasHistory);
  if (!groups_) groups_.emplace(device_.get(), heaps_, gpuScene_.order, tree_, runs_);
  tree_.update(frame.scene);
  Draws draws = groups_->chooseEarly(frame, now_.hasHistory);
  frame.lap("cull_early");
  return draws;
}

Draws Visibility::cullLate(const Recording& frame) {
  if (now_.mode == Occlusion::off) return {};
  if (now_.mode == Occlusion::indirect) return compute_->cullLate(frame);
  groups_->query(frame);
  Draws draws = groups_->chooseLate(frame.context);
  frame.lap("queries");
  return draws;
}

VisibleDraws Visibility::cullForShading(const Recording& frame) {
  if (now_.mode == Occlusion::off) return {drawsOf(opaqueRuns_), drawsOf(transparentRuns_)};
  const bool showsCulled = frame.settings.show == Show::occlusion;
  // With no history, the early depth hid little. And a picture of what was culled must not depend on history.
  const bool retest = !now_.hasHistory || showsCulled;
  if (now_.mode == Occlusion::indirect) {
    compute_->cullByDepth(frame, retest);
  } else {
    if (retest) {
      groups_->query(frame);
      frame.lap("queries");
    }
    compute_->cullByQueries(frame, groups_->results(), groups_->groupOfObject());
  }
  return {compute_->opaque(), compute_->transparent(), showsCulled ? compute_->listHidden(frame.context) : Draws{}};
}

void Visibility::report(FrameStatistics& statistics) const {
  const Record& record = records_[statistics.frame % records_.size()];
  const DrawCounts counts = record.mode == Occlusion::off ? record.counts : compute_->counts(statistics.frame);
  statistics.occlusion = record.mode;
  statistics.objectsInFrustum = counts.objectsInFrustum;
  statistics.objectsDrawn = counts.objectsDrawn;
  statistics.trianglesDrawn = counts.trianglesDrawn;
}

}  // namespace tessera::render
