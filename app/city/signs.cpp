#include "city/signs.hpp"

#include <map>

#include "common/random.hpp"

namespace tessera::app::city {
namespace {

/// A letter's strokes: pairs of digits are points on a grid 4 wide and 6 high, and a space lifts the pen.
std::string_view strokesOf(char letter) {
  static const std::map<char, std::string_view> font = {{'A', "0004264440 0242"},
                                                        {'B', "00063645443303 3342413000"},
                                                        {'C', "4536160501103041"},
                                                        {'D', "00062644422000"},
                                                        {'E', "46060040 0333"},
                                                        {'F', "460600 0333"},
                                                        {'H', "0006 4046 0343"},
                                                        {'I', "2026 1030 1636"},
                                                        {'J', "4641301001"},
                                                        {'K', "0006 4602 1340"},
                                                        {'L', "060040"},
                                                        {'M', "0006234640"},
                                                        {'N', "00064046"},
                                                        {'O', "100105163645413010"},
                                                        {'P', "00063645443303"},
                                                        {'R', "00063645443303 2340"},
                                                        {'S', "453616050413334241301001"},
                                                        {'T', "2026 0646"},
                                                        {'U', "060110304146"},
                                                        {'Z', "06460040"}};
  return font.at(letter);
}

}  // namespace

void writeWord(Shape& tubes, std::string_view word, const vec3& centre, float letterHeight) {
  constexpr float advance = 5.8F;
  const float unit = letterHeight / 6;
  vec3 origin = centre - unit * vec3(2.0F + advance * static_cast<float>(word.size() - 1) / 2, 3.0F, 0.0F);
  for (const char letter : word) {
    const std::string_view strokes = strokesOf(letter);
    const auto point = [&](std::size_t i) { return origin + unit * vec3(strokes[i] - '0', strokes[i + 1] - '0', 0); };
    for (std::size_t i = 0; i + 3 < strokes.size();) {
      if (strokes[i + 2] == ' ') {
        i += 3;
        continue;
      }
      const vec3 overlap = 0.25F * unit * glm::normalize(point(i + 2) - point(i));
      tubes.rod(point(i) - overlap, point(i + 2) + overlap, 0.48F * unit, 3);
      i += 2;
    }
    origin.x += advance * unit;
  }
}

void drawBladeSign(Sketch& sketch, const Materials& materials, const Place& wall, std::string_view word,
                   float letterHeight, const Glow& letters, const Glow& border) {
  const float step = 1.35F * letterHeight;
  const float height = step * (static_cast<float>(word.size()) + 0.45F);
  const float half = 0.75F * letterHeight;
  const float out = 0.6F + half;
  sketch.setFrame(wall);
  Shape& board = sketch.in(materials.matte, vec3(0.015F));
  board.box({-0.1F, 0.0F, out - half}, {0.1F, height, out + half});
  for (const float y : {0.4F, height - 0.4F}) board.rod({0.0F, y, 0.0F}, {0.0F, y, out}, 0.05F);

  for (const float yaw : {-pi / 2, pi / 2}) {
    sketch.setFrame(wall * Place{{0.0F, 0.0F, out}, yaw} * Place{{0.0F, 0.0F, 0.16F}});
    for (std::size_t i = 0; i < word.size(); ++i) {
      const float y = height - step * (static_cast<float>(i) + 0.72F);
      writeWord(sketch.in(letters), word.substr(i, 1), y * up, letterHeight);
    }
    for (const float x : {-half, half}) sketch.in(border).rod({x, 0.0F, 0.0F}, {x, height, 0.0F}, 0.035F);
    for (const float y : {0.0F, height}) sketch.in(border).rod({-half, y, 0.0F}, {half, y, 0.0F}, 0.035F);
  }
  sketch.setFrame(wall);
  sketch.pointLight({0.0F, 0.4F * height, out + half + 0.4F}, letters.colour, 12.0F * height * letterHeight, 26.0F);
}

}  // namespace tessera::app::city
