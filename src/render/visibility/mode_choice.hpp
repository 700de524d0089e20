// Occlusion::automatic: `indirect` wherever it saves more than it costs, and `off` elsewhere.
//
// An indirect frame counts what `off` would have drawn, so the mode that can be many times slower is never tried.
// Predication is never chosen: it skips a part of what `indirect` skips, at a higher price.
#pragma once

#include <cstdint>
#include <optional>
#include <tessera/renderer.hpp>

namespace tessera::render {

struct DrawCounts {
  std::uint64_t objectsInFrustum = 0;
  std::uint64_t objectsDrawn = 0;
  std::uint64_t trianglesInFrustum = 0;
  std::uint64_t trianglesDrawn = 0;
  double screensHidden = 0;  ///< The area of hidden objects' boxes. In `off`, an estimate of the most it could be.
  std::uint64_t trianglesTested = 0;  ///< Those of the visible parts. None in `off`.
};

class ModeChoice {
 public:
  explicit ModeChoice(AdapterKind adapter);

  /// `samples` are those of the whole target. `changed`: whether the view or the scene differs from the last frame's.
  Occlusion choose(std::uint64_t objects, std::uint64_t triangles, std::uint64_t samples, bool changed);
  /// What the frame that choose() gave to `off` would draw. False if it should be an indirect one after all.
  bool allowsOff(const DrawCounts& counts);
  /// What an indirect frame with history counted, once that has arrived.
  void learn(const DrawCounts& counts);

 private:
  // Each as a number of triangles drawn.
  struct Costs {
    double cullingFrame;
    double cullingSample;
    double cullingTriangle;
    double drawnSample;
    double objectOnCpu;
    double freeTrianglesPerSample;  // a GPU sets triangles up while it is busy with samples
  };

  [[nodiscard]] double costOfCulling(const DrawCounts& counts) const;
  /// What `off` spends, other than on the picture's own samples.
  [[nodiscard]] double costOfOff(const DrawCounts& counts) const;

  [[nodiscard]] double costOfTriangles(std::uint64_t triangles) const;

  Costs costs_;
  double samples_ = 0;
  bool worthwhile_ = false;
  std::optional<double> costWhenJudged_;
  std::uint32_t framesSinceChange_ = 0;  // the first change since the last judgement
};

}  // namespace tessera::render
