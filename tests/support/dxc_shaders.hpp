// Runs the native tests with the shaders that DXC makes for Windows. See scripts/test-windows.
#pragma once

#include <filesystem>
#include <tessera/d3d12.hpp>

namespace tessera::test {

/// From now on, every pipeline of this process gets DXC's shaders in place of vkd3d's. `folder` has the two headers of
/// each shader, as NAME.native and NAME.dxc. A pipeline with any other shader cannot be created.
void substituteDxcShaders(ID3D12Device* device, const std::filesystem::path& folder);

}  // namespace tessera::test
