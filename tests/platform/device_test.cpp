// Adapters: Vulkan's on Linux, and DXGI's on Windows.
#include <gtest/gtest.h>

#include <algorithm>
#include <tessera/device.hpp>

#include "gpu/runtime_log.hpp"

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
}

TEST(Adapters, AnUnknownOneIsRefusedWithTheNamesOfTheKnown) {
  try {
    const Device unknown(DeviceOptions{.adapter = "no such card"});
    FAIL();
  } catch (const Error& error) {
    EXPECT_NE(std::string(error.what()).find(listAdapters().at(0).name), std::string::npos);
  }
}

TEST(Adapters, AHostsQueueLeadsBackToItsDeviceAndAdapter) {
  const Device own({.debug = true});
  const Device shared(own.queue());
  EXPECT_EQ(shared.get(), own.get());
  EXPECT_EQ(shared.adapter().name, own.adapter().name);
}

TEST(Device, HearsTheRuntimeWhileItLivesUnlessANewerOneListens) {
  std::string heard;
  const auto listenAs = [&](char name) {
    const auto hear = [&heard, name](Severity, std::string_view text) {
      if (text == "remark") heard += name;
    };
    return Device({.onMessage = hear});
  };
  const auto remark = [] { gpu::reportFromRuntime(Severity::debug, "remark\n"); };
  {
    const Device first = listenAs('a');
    listAdapters();
    const Device deaf;
    remark();
    {
      const Device second = listenAs('b');
      remark();
    }
    remark();
  }
  remark();
  EXPECT_EQ(heard, "aba");
}

}  // namespace
}  // namespace tessera::test
