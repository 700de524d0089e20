// Exporters cut a building into a mesh for each material, so that every box holds all the others. Opening those into
// their branches lets the top level sort them by place (Benthin, Woop, Wald and Áfra, "Improved Two-Level BVHs using
// Partial Re-Braiding", 2017).
#pragma once

#include "rays/instances.hpp"

namespace tessera::rays {

/// Replaces large leaves that overlap those of other instances with their children.
void braid(std::vector<InstanceTree::Leaf>& leaves, const Instances& instances);

}  // namespace tessera::rays
