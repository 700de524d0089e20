#include "viewer/viewport.hpp"

#include <cmath>
#include <tessera/image_file.hpp>

#include "common/terminal.hpp"
#include "viewer/render_command.hpp"

namespace tessera::viewer {
namespace {

constexpr double restMilliseconds = 300.0;

}  // namespace

bool Viewport::update(double seconds, const HostTexture& target) {
  if (std::exchange(revision_, document_.revision()) != document_.revision())
    collected_ = document_.loaded()->renderer.statistics().frame;
  if (std::exchange(sceneFile_, document_.options.sceneFile) != document_.options.sceneFile) {
    frozen_.reset();
    history_.clear();
  }
  try {
    play(seconds);
    const bool adapting = adaptExposure(seconds);
    const bool rendered = render(target);
    // No frame follows that would bring the last ones' statistics.
    if (!rendered && !playing_) document_.loaded()->renderer.finish();
    return collect() || rendered || playing_ || adapting;
  } catch (const Error& error) {
    playing_ = false;
    const std::string line = printable(app::explained(error));
    return std::exchange(error_, line) != line;
  }
}

bool Viewport::render(const HostTexture& target) {
  const RenderSettings wanted = settings();
  const Shot shot{renderCommand(document_.options), revision_, wanted.inspection.pixel, frozen_.has_value()};
  if (std::exchange(shown_, shot) == shot) return false;
  if (!hasPicture()) pictureSize_ = {};
  document_.applyOptions();
  document_.loaded()->renderer.render(document_.stage().scene(), document_.stage().camera(), wanted, target);
  pictureSize_ = size();
  error_.clear();
  return true;
}

RenderSettings Viewport::settings() const {
  RenderSettings settings = document_.options.settings;
  if (settings.show == Show::lights) settings.inspection.pixel = pointer;
  // An environment alone lights every part of a scene alike.
  settings.inspection.meter = adaptsExposure && document_.stage().scene().lights().size() != 0;
  if (frozen_) settings.inspection.cullingCamera = frozen_->camera;
  return settings;
}

void Viewport::play(double seconds) {
  const double duration = document_.durationSeconds();
  if (duration == 0.0) playing_ = false;
  double& time = document_.options.seconds;
  if (playing_) time = std::round(std::fmod(time + seconds, duration) * 1e4) / 1e4;
}

bool Viewport::adaptExposure(double seconds) {
  app::Options& options = document_.options;
  if (!adaptsExposure) meteredLighting_ = {};
  if (!adaptsExposure || options.settings.show != Show::lit || !error_.empty()) return false;

  app::Options unexposed = options;
  unexposed.settings.exposureEv100.reset();
  const std::string view = renderCommand(unexposed);
  if (std::exchange(lastView_, view) != view) sinceViewChanged_ = {};
  const bool rests = sinceViewChanged_.milliseconds() > restMilliseconds;
  const std::tuple lighting{revision_, options.settings.environment, options.addedLights != 0};
  if (std::exchange(meteredLighting_, lighting) != lighting || (rests && view != meteredView_)) {
    meteredView_ = view;
    meter();
  }
  options.settings.exposureEv100 = adaptation_.step(*options.settings.exposureEv100, seconds);
  return adaptation_.moving() || view != meteredView_;
}

void Viewport::meter() {
  Renderer& renderer = document_.loaded()->renderer;
  renderer.finish();
  collect();
  document_.applyOptions();
  adaptation_.metered(renderer.meterExposure(document_.stage().scene(), document_.stage().camera(), settings()));
  // Its small frames are not for the panel.
  renderer.finish();
  collected_ = renderer.statistics().frame;
}

bool Viewport::collect() {
  const FrameStatistics& statistics = document_.loaded()->renderer.statistics();
  if (std::exchange(collected_, statistics.frame) == statistics.frame) return false;
  if (statistics.findings.surfaceNits) adaptation_.saw(*statistics.findings.surfaceNits);
  history_.push_back(statistics);
  if (history_.size() > historyLength) history_.pop_front();
  return true;
}

void Viewport::togglePlaying() {
  playing_ = !playing_;
}

void Viewport::toggleFrozen() {
  frozen_ = frozen_ ? std::nullopt : std::optional(Frozen{document_.stage().camera(), document_.pose().distance()});
  shown_ = {};
}

void Viewport::focusOn(const glm::uvec2& pixel) {
  Renderer& renderer = document_.loaded()->renderer;
  RenderSettings asking = settings();
  asking.inspection.pixel = pixel;
  renderer.render(document_.stage().scene(), document_.stage().camera(), asking);
  renderer.finish();
  const std::optional<PixelFindings>& surface = renderer.statistics().findings.surface;
  if (!surface) return;
  Pose pose = document_.pose();
  pose.target = surface->position;
  document_.setPose(pose);
}

std::filesystem::path Viewport::saveScreenshot() {
  const std::filesystem::path& scene = document_.options.sceneFile;
  std::filesystem::path file;
  for (int number = 1; file.empty() || std::filesystem::exists(file); ++number) {
    file = scene.empty() ? "city" : scene.stem();
    file += "-" + std::to_string(number) + ".png";
  }
  document_.applyOptions();
  const RenderSettings wanted = settings();
  const app::Stage& stage = document_.stage();
  writePng(file, document_.loaded()->renderer.renderImage(stage.scene(), stage.camera(), wanted).get(),
           wanted.background == Background::transparent ? Channels::rgba : Channels::rgb);
  return file;
}

}  // namespace tessera::viewer
