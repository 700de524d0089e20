#include "files/gltf/animation.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <map>

#include "files/gltf/accessor.hpp"

namespace tessera::files {
namespace {

struct PropertyName {
  std::string_view name;
  Property property;
  std::size_t width;  // 0 for any
};

constexpr std::array<PropertyName, 4> nodeProperties{{{"translation", Property::translation, 3},
                                                      {"rotation", Property::rotation, 4},
                                                      {"scale", Property::scale, 3},
                                                      {"weights", Property::weights, 0}}};
constexpr std::array<PropertyName, 5> lightProperties{{{"color", Property::colour, 3},
                                                       {"intensity", Property::intensity, 1},
                                                       {"range", Property::range, 1},
                                                       {"spot/innerConeAngle", Property::innerCone, 1},
                                                       {"spot/outerConeAngle", Property::outerCone, 1}}};

struct Target {
  PropertyName property;
  std::uint32_t index;
};

std::optional<Target> findTarget(std::span<const PropertyName> properties, std::string_view name, std::uint32_t index) {
  const auto found = std::ranges::find(properties, name, &PropertyName::name);
  return found != properties.end() ? std::optional(Target{*found, index}) : std::nullopt;
}

/// Reads a pointer of the form `<prefix><index>/<property>`.
std::optional<Target> matchPointer(const Json& pointer, std::string_view prefix, const JsonList& list,
                                   std::span<const PropertyName> properties) {
  const std::string_view text = pointer.string();
  if (!text.starts_with(prefix)) return std::nullopt;
  std::uint32_t index = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data() + prefix.size(), last, index);
  if (error != std::errc() || index >= list.size() || end == last || *end != '/') {
    pointer.fail("{} names nothing in the file", quote(text));
  }
  return findTarget(properties, {end + 1, last}, index);
}

std::optional<Target> readTarget(Document& document, const Json& json) {
  std::optional<Target> target;
  if (const Json pointer = json.extension("KHR_animation_pointer")["pointer"]) {
    target = matchPointer(pointer, "/nodes/", document.nodes, nodeProperties);
    if (!target) {
      target = matchPointer(pointer, "/extensions/KHR_lights_punctual/lights/", document.lights, lightProperties);
    }
  } else if (json["node"]) {
    target = findTarget(nodeProperties, json["path"].string(), document.nodes.index(json["node"]));
  } else {
    return std::nullopt;
  }
  if (!target) document.warn("only nodes' transforms and weights, and lights, are animated; other targets are ignored");
  return target;
}

Interpolation readInterpolation(const Json& json) {
  const std::string_view name = json.string("LINEAR");
  if (name == "STEP") return Interpolation::step;
  if (name == "LINEAR") return Interpolation::linear;
  if (name == "CUBICSPLINE") return Interpolation::cubicSpline;
  json.fail("{} is not STEP, LINEAR or CUBICSPLINE", quote(name));
}

class ChannelReader {
 public:
  explicit ChannelReader(Document& document) : document_(document) {}

  /// None if it has no keys.
  std::optional<Channel> read(const Target& target, const Json& sampler) {
    Channel channel{.property = target.property.property,
                    .target = target.index,
                    .interpolation = readInterpolation(sampler["interpolation"]),
                    .times = times(sampler["input"]),
                    .values = floats(sampler["output"])};
    const std::size_t valueCount =
        channel.times->size() * (channel.interpolation == Interpolation::cubicSpline ? 3 : 1);
    if (valueCount == 0) return std::nullopt;
    channel.width = target.property.width != 0 ? target.property.width : channel.values->size() / valueCount;
    if (channel.values->size() != valueCount * channel.width) {
      sampler["output"].fail("its {} numbers do not suit {} keys of {}", channel.values->size(), channel.times->size(),
                             target.property.name);
    }
    return channel;
  }

 private:
  using Floats = std::shared_ptr<const std::vector<float>>;

  Floats floats(const Json& reference) {
    Floats& values = floats_[reference.whole()];
    if (!values) values = std::make_shared<const std::vector<float>>(openAccessor(document_, reference).floats());
    return values;
  }

  Floats times(const Json& reference) {
    Floats values = floats(reference);
    if (checkedTimes_.insert(reference.whole()).second) {
      openAccessor(document_, reference).requireWidth(1, 1);
      if (!std::ranges::is_sorted(*values)) reference.fail("the times of its keys are not in order");
    }
    return values;
  }

  Document& document_;
  std::map<std::uint64_t, Floats> floats_;  // by accessor, as thousands of channels share one
  std::set<std::uint64_t> checkedTimes_;
};

/// Along the shorter arc.
void interpolateRotation(const float* from, const float* to, double t, std::span<double> out) {
  const auto unit = [](const float* q) { return glm::normalize(glm::dquat(q[3], q[0], q[1], q[2])); };
  const glm::dquat q = glm::slerp(unit(from), unit(to), t);
  std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, out.begin());
}

}  // namespace

void Channel::sample(double seconds, std::span<double> out) const {
  out = out.first(std::min(out.size(), width));
  const bool cubic = interpolation == Interpolation::cubicSpline;
  // A cubic key is an in-tangent, a value and an out-tangent.
  const auto value = [&](std::size_t key) { return values->data() + (cubic ? 3 * key + 1 : key) * width; };

  // Compared as floats, so that frame 3 at 30 a second reaches a key at 0.1F.
  const std::size_t next = std::ranges::upper_bound(*times, static_cast<float>(seconds)) - times->begin();
  const std::size_t key = next == 0 ? 0 : next - 1;
  if (next == 0 || next == times->size() || interpolation == Interpolation::step) {
    std::copy_n(value(key), out.size(), out.begin());
    return;
  }

  const double duration = static_cast<double>((*times)[next]) - (*times)[key];
  const double t = std::clamp((seconds - (*times)[key]) / duration, 0.0, 1.0);
  const float* from = value(key);
  const float* to = value(next);
  if (cubic) {
    const float* leaving = from + width;
    const float* arriving = to - width;
    const double eased = t * t * (3.0 - 2.0 * t);
    for (std::size_t i = 0; i < out.size(); ++i) {
      out[i] = from[i] * (1.0 - eased) + to[i] * eased +
               duration * t * (1.0 - t) * (leaving[i] * (1.0 - t) - arriving[i] * t);
    }
  } else if (property == Property::rotation) {
    interpolateRotation(from, to, t, out);
  } else {
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = from[i] + (static_cast<double>(to[i]) - from[i]) * t;
  }
}

std::vector<Channel> Animations::defaultChannels() const {
  std::vector<Channel> playing;
  std::set<std::pair<Property, std::uint32_t>> taken;
  for (const std::vector<Channel>& clip : channels) {
    const auto isTaken = [&](const Channel& channel) { return taken.contains({channel.property, channel.target}); };
    if (std::ranges::any_of(clip, isTaken)) continue;
    for (const Channel& channel : clip) taken.emplace(channel.property, channel.target);
    playing.insert(playing.end(), clip.begin(), clip.end());
  }
  return playing;
}

Animations readAnimations(Document& document) {
  Animations animations;
  ChannelReader reader(document);
  for (const Json& json : document.root["animations"].items()) {
    AnimationClip clip{.name = std::string(json["name"].string(""))};
    std::vector<Channel>& channels = animations.channels.emplace_back();
    const JsonList samplers(json["samplers"], "samplers");
    for (const Json& channelJson : json["channels"].items()) {
      const std::optional<Target> target = readTarget(document, channelJson["target"]);
      if (!target) continue;
      if (std::optional<Channel> channel = reader.read(*target, samplers[channelJson["sampler"]])) {
        clip.seconds = std::max<double>(clip.seconds, channel->times->back());
        channels.push_back(std::move(*channel));
      }
    }
    animations.clips.push_back(std::move(clip));
  }
  return animations;
}

}  // namespace tessera::files
