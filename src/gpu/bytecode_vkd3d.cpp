#include "gpu/bytecode_vkd3d.hpp"

#include <vkd3d_shader.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>
#include <tessera/error.hpp>

namespace tessera::gpu {
namespace {

// Sets the bits that `precise` stands for, which vkd3d's compiler leaves out and its runtime honours. Not on a mad:
// the runtime would then split it, and it would differ from the same mad in a shader that is not strict.
void markPrecise(std::uint32_t& token) {
  constexpr std::array<std::uint32_t, 3> arithmetic{0, 14, 56};  // add, div, mul
  if (std::ranges::count(arithmetic, token & 0x7FFU) != 0) token |= 0xFU << 19U;
}

// Wine 8 takes `mov r0.yz, r1.xyzw` for a copy of the whole register. So a lane that is not written gets another
// swizzle.
void markPartialMove(std::span<std::uint32_t> words) {
  constexpr std::uint32_t moveOfFiveWords = 0x05000036;
  constexpr std::uint32_t temporaryAsXyzw = 0x00100E46;
  if (words[0] != moveOfFiveWords || words[3] != temporaryAsXyzw) return;
  const int lane = std::countr_one(words[1] >> 4U);
  if (lane < 4) words[3] ^= 1U << (4 + 2 * lane);
}

// vkd3d's compiler has no SV_Coverage input, though its runtime does. A shader asks for it by an xor with the number
// of gpu/coverage.hlsli, which becomes a move from that register.
bool supplyCoverage(std::span<std::uint32_t> words) {
  constexpr std::uint32_t exclusiveOr = 87;
  if ((words[0] & 0x7FFU) != exclusiveOr) return false;
  const std::span instruction = words.first((words[0] >> 24U) & 0x7FU);
  if (std::ranges::count(instruction, 0xC0FE7A6EU) == 0) return false;
  constexpr std::uint32_t moveOfFourWords = 0x04000036;
  constexpr std::uint32_t coverageX = 0x0002300A;
  constexpr std::uint32_t nothing = 0x0100003A;
  instruction[0] = moveOfFourWords;
  instruction[3] = coverageX;
  std::ranges::fill(instruction.subspan(4), nothing);
  return true;
}

void mend(std::vector<std::uint32_t>& program, bool strict) {
  constexpr std::uint32_t customData = 53;
  bool readsCoverage = false;
  for (std::size_t at = 2; at < program.size();) {
    if (strict) markPrecise(program[at]);
    markPartialMove(std::span(program).subspan(at));
    readsCoverage = supplyCoverage(std::span(program).subspan(at)) || readsCoverage;
    at += (program[at] & 0x7FFU) == customData ? program[at + 1] : (program[at] >> 24U) & 0x7FU;
  }
  constexpr std::array<std::uint32_t, 2> declareCoverage{0x0200005F, 0x00023001};
  if (readsCoverage) program.insert(program.begin() + 2, declareCoverage.begin(), declareCoverage.end());
  program[1] = static_cast<std::uint32_t>(program.size());
}

}  // namespace

std::vector<std::uint8_t> mendedBytecode(std::string_view container, bool strict) {
  const vkd3d_shader_code before{container.data(), container.size()};
  vkd3d_shader_dxbc_desc parts{};
  if (vkd3d_shader_parse_dxbc(&before, 0, &parts, nullptr) < 0) throw Error("vkd3d cannot read its own bytecode");
  std::vector<std::uint32_t> program;
  for (vkd3d_shader_dxbc_section_desc& section : std::span(parts.sections, parts.section_count)) {
    if (std::memcmp(&section.tag, "SHDR", 4) != 0 && std::memcmp(&section.tag, "SHEX", 4) != 0) continue;
    program.resize(section.data.size / 4);
    std::memcpy(program.data(), section.data.code, section.data.size);
    mend(program, strict);
    section.data = {program.data(), 4 * program.size()};
  }
  vkd3d_shader_code code{};
  const int status = vkd3d_shader_serialize_dxbc(parts.section_count, parts.sections, &code, nullptr);
  const auto* first = static_cast<const std::uint8_t*>(code.code);
  std::vector<std::uint8_t> bytes(first, first + code.size);
  vkd3d_shader_free_shader_code(&code);
  vkd3d_shader_free_dxbc(&parts);
  if (status < 0) throw std::bad_alloc();
  return bytes;
}

}  // namespace tessera::gpu
