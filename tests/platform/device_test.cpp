// Adapters: Vulkan's on Linux, and DXGI's on Windows.
#include <gtest/gtest.h>

#include <algorithm>
#include <tessera/device.hpp>

namespace tessera::test {
namespace {

TEST(Adapters, EachIsFoundByItsIndexAndByItsName) {
  const std::vector<Adapter> adapters = listAdapters();
  ASSERT_FALSE(adapters.empty());
  EXPECT_TRUE(std::ranges::is_sorted(adapters, {}, &Adapter::kind));
  for (std::size_t index = 0; index < adapters.size(); ++index) {
    EXPECT_FALSE(adapters[index].name.empty());
    EXPECT_EQ(Device({.adapter = std::to_string(index)}).adapter().name, adapters[index].name);
    EXPECT_EQ(Device({.adapter = adapters[index].name}).adapter().kind, adapters[index].kind);
  }
  EXPECT_THROW(Device({.adapter = "no such card"}), Error);
}

TEST(Adapters, AHostsQueueLeadsBackToItsDeviceAndAdapter) {
  const Device own({.debug = true});
  const Device shared(own.queue());
  EXPECT_EQ(shared.get(), own.get());
  EXPECT_EQ(shared.adapter().name, own.adapter().name);
}

}  // namespace
}  // namespace tessera::test
