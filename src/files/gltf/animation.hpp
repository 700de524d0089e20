// Animation clips: curves, and what they drive.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <tessera/gltf.hpp>
#include <vector>

namespace tessera::files {

class Document;

enum class Interpolation { step, linear, cubicSpline };

/// A node's properties come before a light's.
enum class Property { translation, rotation, scale, weights, colour, intensity, range, innerCone, outerCone };

struct Channel {
  Property property = Property::translation;
  std::uint32_t target = 0;  ///< The index in the file of a node or a light.
  Interpolation interpolation = Interpolation::linear;
  std::size_t width = 1;  ///< Numbers in a value.
  std::shared_ptr<const std::vector<float>> times;
  std::shared_ptr<const std::vector<float>> values;

  [[nodiscard]] bool drivesNode() const { return property <= Property::weights; }
  /// Writes as much of the value as fits `out`, which must hold all of a rotation. The end keys are held.
  void sample(double seconds, std::span<double> out) const;
};

struct Animations {
  std::vector<AnimationClip> clips;
  std::vector<std::vector<Channel>> channels;  ///< For each clip.

  /// The channels of the first clip, and of each later one that shares no target with those taken before it.
  [[nodiscard]] std::vector<Channel> defaultChannels() const;
};

Animations readAnimations(Document& document);

}  // namespace tessera::files
