// The parts of the city that stand still. Each adds its meshes, objects and lights to the scene.
#pragma once

#include <tessera/scene.hpp>

#include "city/materials.hpp"

namespace tessera::app::city {

/// Roads, markings, pavements, lamps, signals, trees and passers-by.
void addStreets(Scene& scene, const Materials& materials);
/// The blocks' buildings above their shops, and the towers around them.
void addBuildings(Scene& scene, const Materials& materials);
void addShops(Scene& scene, const Materials& materials);

}  // namespace tessera::app::city
