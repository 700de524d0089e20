#include "render/visibility/visibility.hpp"

#include <algorithm>
#include <glm/ext/quaternion_geometric.hpp>

#include "render/visibility/frustum.hpp"

namespace tessera::render {

Visibility::Visibility(const Device& device, Heaps& heaps, GpuScene& gpuScene)
    : device_(device), heaps_(heaps), gpuScene_(gpuScene), choice_(device.adapter().kind), runs_(device.get()) {}

void Visibility::update(gpu::Context& context, const Scene& scene, const FrameView& view,
                        const RenderSettings& settings, const TargetDesc& targets) {
  order_.update(scene, gpuScene_.materials);
  const bool sameTargets = std::exchange(targets_, targets) == targets;
  pipelinesCold_ = !sameTargets || order_.bucketsChanged();
  showsCulled_ = settings.show == Show::occlusion;
  sortTransparent(scene, view);

  const Occlusion before = now_.mode;
  now_ = {context.clock().current, chooseMode(context.clock(), scene, view.camera, settings)};

  if (now_.mode == Occlusion::off) {
    now_.counts = cullOnCpu(scene, view);
    if (settings.occlusion == Occlusion::automatic) {
      now_.counts.screensHidden = mostScreensHidden(view.camera);
      if (!choice_.allowsOff(now_.counts)) now_.mode = Occlusion::indirect;
    }
  }
  const Changes changes = order_.lastChanges();
  const bool sameObjects = !changes.everything && changes.slots.size() <= scene.objects().size() / 4;
  now_.hasHistory = continues(view.camera) && before == now_.mode && sameTargets && sameObjects;
  records_[now_.frame % records_.size()] = now_;

  if (now_.mode == Occlusion::off) {
    runs_.upload(context);
    return;
  }
  if (!compute_) compute_.emplace(device_, heaps_, gpuScene_, order_);
  // Another camera would see the holes between the triangles that this one keeps.
  compute_->begin(context, scene, view, transparentSlots_, !settings.inspection.cullingCamera);
}

const ObjectTree& Visibility::tree(const Scene& scene) {
  if (std::exchange(treeFrame_, now_.frame) != now_.frame) tree_.update(scene);
  return tree_;
}

Viewport Visibility::reach(const Scene& scene, const FrameView& view) {
  // More would seldom leave much of the picture empty, and the hierarchy costs time for each that moves.
  constexpr std::size_t mostObjects = 1024;
  return scene.objects().size() <= mostObjects ? pixelsOf(tree(scene).bounds(), view) : view.passView.viewport;
}

Occlusion Visibility::chooseMode(const FrameClock& clock, const Scene& scene, const Camera& camera,
                                 const RenderSettings& settings) {
  if (settings.occlusion != Occlusion::automatic) return settings.occlusion;
  if (showsCulled_) return Occlusion::indirect;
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
  return choice_.choose(scene.objects().size(), order_.triangles(), samples, changed);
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

void Visibility::sortTransparent(const Scene& scene, const FrameView& view) {
  const Frustum frustum(view);
  transparent_.clear();
  for (const std::uint32_t slot : order_.transparentObjects()) {
    const Object& object = scene.objects()[slot];
    if (!frustum.touches(scene, object)) continue;
    const Bounds<double> box = scene.bounds(object);
    const double distance = glm::dot(glm::dvec3(view.forward), (box.low + box.high) / 2.0 - view.camera.position);
    transparent_.push_back({static_cast<float>(distance), slot, object.serial});
  }
  std::ranges::sort(transparent_, {}, [](const Transparent& item) { return std::pair(-item.distance, item.serial); });
  transparentSlots_.clear();
  transparentBoxes_.clear();
  for (const Transparent& item : transparent_) {
    const Bounds<double> box = paddedBounds(scene, scene.objects()[item.slot]);
    transparentSlots_.push_back(item.slot);
    transparentBoxes_.push_back(
        {plain(glm::vec3(box.low - view.camera.position)), plain(glm::vec3(box.high - view.camera.position))});
  }
}

DrawCounts Visibility::cullOnCpu(const Scene& scene, const FrameView& view) {
  const Frustum frustum(view);
  opaqueSlots_.clear();

  tree(scene).walk([&](const Bounds<double>& box) { return frustum.touches(box); },
                   [&](const Bounds<double>& box) { return frustum.holds(box); },
                   [&](std::uint32_t slot, std::uint32_t /*fork*/, bool held) {
                     if (order_.bucketOf(slot).transparent) return;
                     if (held || frustum.touches(scene, scene.objects()[slot])) opaqueSlots_.push_back(slot);
                   });
  order_.sort(opaqueSlots_);
  runs_.clear();
  opaqueDraws_ = runs_.add(opaqueSlots_, order_, gpuScene_.meshes, Sharing::batch);
  transparentDraws_ = runs_.add(transparentSlots_, order_, gpuScene_.meshes,
                                transparentSlots_.size() <= mostTransparentDrawnAlone ? Sharing::none : Sharing::batch);
  const DrawCounts counts{runs_.objects(), runs_.objects(), runs_.triangles(), runs_.triangles()};
  depthDraws_ =
      runs_.add(depthOrder_.sort(opaqueSlots_, order_, tree_, view), order_, gpuScene_.meshes, Sharing::depthState);
  return counts;
}

double Visibility::mostScreensHidden(const Camera& camera) const {
  double screens = 0;
  for (const std::uint32_t slot : opaqueSlots_) screens += std::pow(screenSizeOf(tree_.boundsOf(slot), camera), 2);
  return std::max(screens - 1, 0.0);
}

void Visibility::cullEarly(gpu::Context& context, gpu::Timer& timer, const Scene& scene, const FrameView& view) {
  if (now_.mode == Occlusion::indirect) compute_->cullEarly(context, timer, now_.hasHistory);
  if (now_.mode != Occlusion::predication) return;
  if (!groups_) groups_.emplace(device_.get(), heaps_, order_, tree_, gpuScene_.meshes);
  tree(scene);
  groups_->chooseEarly(context, scene, view, now_.hasHistory);
  timer.lap(context, "cull_early");
}

void Visibility::cullLate(gpu::Context& context, gpu::Timer& timer, const FrameView& view, Targets& targets) {
  if (now_.mode == Occlusion::indirect) compute_->cullLate(context, timer, targets);
  if (now_.mode != Occlusion::predication) return;
  groups_->query(context, view, targets);
  groups_->chooseLate(context);
  timer.lap(context, "queries");
}

void Visibility::cullForShading(gpu::Context& context, gpu::Timer& timer, const FrameView& view, Targets& targets) {
  if (now_.mode == Occlusion::off) return;
  // With no history, the early depth hid little. And a picture of what was culled must not depend on history.
  const bool retest = !now_.hasHistory || showsCulled_;
  if (now_.mode == Occlusion::indirect) {
    compute_->cullByDepth(context, timer, targets, retest);
  } else {
    if (retest) {
      groups_->query(context, view, targets);
      timer.lap(context, "queries");
    }
    compute_->cullByQueries(context, timer, groups_->results(), groups_->groupOfObject());
  }
  if (showsCulled_) compute_->listHidden(context);
}

bool Visibility::mayHave(DrawSet set) const {
  if (set == DrawSet::culled) return showsCulled_ && now_.mode != Occlusion::off;
  if (set == DrawSet::transparent)
    return !transparentSlots_.empty() || (pipelinesCold_ && !order_.batches(true).empty());
  return !order_.batches(false).empty() && (set != DrawSet::late || now_.mode != Occlusion::off);
}

void Visibility::draw(gpu::Context& context, DrawSet set, const BindBatch& bindBatch) {
  gpuScene_.meshes.bind(context);
  if (now_.mode == Occlusion::off) {
    runs_.bind(context);
    runs_.draw(context,
               set == DrawSet::early    ? depthDraws_
               : set == DrawSet::opaque ? opaqueDraws_
                                        : transparentDraws_,
               bindBatch);
  } else if (now_.mode == Occlusion::predication && (set == DrawSet::early || set == DrawSet::late)) {
    groups_->drawDepth(context, set == DrawSet::late, bindBatch);
  } else {
    compute_->draw(context, set, bindBatch);
  }
  if (pipelinesCold_ && set != DrawSet::late && set != DrawSet::culled)
    warmPipelines(context, set == DrawSet::transparent, bindBatch);
}

// Drivers finish a pipeline at its first draw, which must not wait until its objects come into view.
void Visibility::warmPipelines(gpu::Context& context, bool transparent, const BindBatch& bindBatch) {
  warming_ = true;
  const D3D12_VERTEX_BUFFER_VIEW firstObject{context.constants(std::uint32_t{0}), sizeof(std::uint32_t),
                                             sizeof(std::uint32_t)};
  context.list()->IASetVertexBuffers(objectStream, 1, &firstObject);
  for (const Batch& batch : order_.batches(transparent)) {
    bindBatch(batch);
    const UINT tooFewForAPrimitive = batch.topology == Topology::points ? 0 : 1;
    context.list()->DrawInstanced(tooFewForAPrimitive, 1, 0, 0);
  }
  warming_ = false;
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
