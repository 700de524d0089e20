// Stands in for shading. The depth test comes first and nothing is discarded, so under additive blending
// the target counts exactly the times that this ran.
[earlydepthstencil] float4 main() : SV_Target {
  return 1;
}
