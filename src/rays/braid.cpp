#include "rays/braid.hpp"
#include <cstdlib>

namespace tessera::rays {

void braid(std::vector<InstanceTree::Leaf>& leaves, const Instances& instances) {
  const std::size_t budget = leaves.size() + (getenv("BRAID") ? atoi(getenv("BRAID")) : 0);
  const auto urge = [&](const InstanceTree::Leaf& leaf) {
    return leaf.link.isNode() && !instances.all()[leaf.instance].restless ? areaOf(leaf.box) : -1.0;
  };
  std::ranges::make_heap(leaves, {}, urge);
  while (!leaves.empty() && leaves.size() < budget && urge(leaves.front()) > 0) {
    std::ranges::pop_heap(leaves, {}, urge);
    const InstanceTree::Leaf leaf = leaves.back();
    leaves.pop_back();
    const Instances::Instance& instance = instances.all()[leaf.instance];
    const MeshTree& mesh = instances.meshOf(instance);
    forEachChild(mesh.slots(), leaf.link, [&](Link link, const Box& box) {
      leaves.push_back({Placing(instance.transform).worldBox(box, mesh.bounds, instances.anchor()), leaf.instance, link});
      std::ranges::push_heap(leaves, {}, urge);
    });
  }
}

}  // namespace tessera::rays
