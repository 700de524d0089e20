// Turns the Document into pictures, and only when one would differ from the last: playing, adapting the
// exposure, frozen culling, and what the frames found.
#pragma once

#include <deque>
#include <tuple>

#include "viewer/adaptation.hpp"
#include "viewer/document.hpp"

namespace tessera::viewer {

class Viewport {
 public:
  static constexpr std::size_t historyLength = 90;

  struct Frozen {
    Camera camera;
    double depthShown = 0.0;  ///< How far out its frustum is outlined.
  };

  explicit Viewport(Document& document)
      : adaptsExposure(!document.options.settings.exposureEv100), document_(document) {}

  /// Moves on by this much time, and renders into `target` if the picture has changed.
  /// True if there is news to show. A frame that fails only sets error().
  bool update(double seconds, const HostTexture& target);

  void togglePlaying();
  void toggleFrozen();
  /// Turns the camera to the surface at this pixel, and orbits that from now on.
  void focusOn(const glm::uvec2& pixel);
  /// Writes the picture to a new file in the current folder, and returns its name. Throws Error.
  std::filesystem::path saveScreenshot();

  [[nodiscard]] bool playing() const { return playing_; }
  [[nodiscard]] const std::optional<Frozen>& frozen() const { return frozen_; }
  /// Whether the target holds a picture.
  [[nodiscard]] bool hasPicture() const { return pictureSize_ == size(); }
  [[nodiscard]] const std::string& error() const { return error_; }
  /// The latest finished frames, the newest last.
  [[nodiscard]] const std::deque<FrameStatistics>& history() const { return history_; }

  bool adaptsExposure;
  std::optional<glm::uvec2> pointer;  ///< The pixel whose lights the heat map is asked for.

 private:
  /// All that a frame depends on: its command, the revision, the pixel asked about, and whether it is frozen.
  using Shot = std::tuple<std::string, std::uint64_t, std::optional<glm::uvec2>, bool>;

  [[nodiscard]] glm::uvec2 size() const {
    return {document_.options.settings.width, document_.options.settings.height};
  }
  [[nodiscard]] RenderSettings settings() const;
  void play(double seconds);
  /// True until it has come to rest.
  bool adaptExposure(double seconds);
  void meter();
  /// False if the target shows that already.
  bool render(const HostTexture& target);
  bool collect();

  Document& document_;
  std::filesystem::path sceneFile_;
  std::uint64_t revision_ = 0;
  bool playing_ = false;
  std::optional<Frozen> frozen_;
  Adaptation adaptation_;
  std::tuple<std::uint64_t, Environment, bool> meteredLighting_;
  std::string meteredView_, lastView_;
  app::Stopwatch sinceViewChanged_;
  Shot shown_;
  glm::uvec2 pictureSize_{0};
  std::string error_;
  std::uint64_t collected_ = 0;
  std::deque<FrameStatistics> history_;
};

}  // namespace tessera::viewer
