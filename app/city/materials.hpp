// The city's materials. Most are white, and take their colour from the vertices.
#pragma once

#include <array>
#include <tessera/scene.hpp>

namespace tessera::app::city {

/// A surface that shines, and the colour of the light that it should cast.
struct Glow {
  MaterialHandle material;
  glm::vec3 colour;
};

struct Materials {
  explicit Materials(Scene& scene);

  MaterialHandle asphalt;
  MaterialHandle roadPaint;
  MaterialHandle paving;
  MaterialHandle masonry;
  MaterialHandle distantMasonry;  ///< Veiled in haze.
  MaterialHandle windows;         ///< Shows the rooms of roomsTexture().
  MaterialHandle metal;
  MaterialHandle matte;
  MaterialHandle carPaint;
  MaterialHandle glass;
  MaterialHandle leaves;
  MaterialHandle sky;

  Glow warm;
  Glow white;
  Glow red;
  Glow amber;
  Glow green;
  Glow cyan;
  Glow pink;
  Glow violet;

  [[nodiscard]] std::array<Glow, 7> neons() const { return {pink, cyan, amber, violet, red, cyan, green}; }
};

}  // namespace tessera::app::city
