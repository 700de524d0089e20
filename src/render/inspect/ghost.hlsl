// Tints the picture where a culled object lies, whatever is in front of it.
float4 main() : SV_Target {
  return 0.3 * float4(1, 0.12, 0.05, 1);
}
