// A pixel shader's SV_Coverage input, for both compilers. See bytecode_vkd3d.cpp.
#ifdef __hlsl_dx_compiler
#define TESSERA_COVERAGE_INPUT , uint tesseraCoverage : SV_Coverage
#define TESSERA_COVERAGE(position) tesseraCoverage
#else
#define TESSERA_COVERAGE_INPUT
#define TESSERA_COVERAGE(position) (uint(position.x) ^ 0xC0FE7A6Eu)
#endif
