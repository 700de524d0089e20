// Neon signs, and the light that they cast.
#pragma once

#include <string_view>

#include "city/kit.hpp"

namespace tessera::app::city {

/// Capitals in tubing, centred on a point and facing +Z. Only those that the city's signs use exist.
void writeWord(Shape& tubes, std::string_view word, const vec3& centre, float letterHeight);

/// A board that stands out from a wall along +Z, with the word running down both its faces.
/// `wall` is the frame of the point where its lower end meets the wall.
void drawBladeSign(Sketch& sketch, const Materials& materials, const Place& wall, std::string_view word,
                   float letterHeight, const Glow& letters, const Glow& border);

}  // namespace tessera::app::city
