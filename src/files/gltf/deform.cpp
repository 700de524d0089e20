#include "files/gltf/deform.hpp"

#include <algorithm>

#include "scene/parallel.hpp"

namespace tessera::files {
namespace {

// About half a millisecond of work, which is worth starting a thread for.
constexpr std::size_t verticesPerJob = 16384;

struct Posed {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec4> tangents;
  std::vector<glm::mat4x3> joints;
};

struct Job {
  std::size_t mesh;
  std::size_t first;
  std::size_t end;
};

void morph(const Deformation& deformation, const Job& job, Posed& posed) {
  const std::vector<MorphTarget>& targets = deformation.rest->targets;
  for (std::size_t index = 0; index < std::min(targets.size(), deformation.weights.size()); ++index) {
    const MorphTarget& target = targets[index];
    const auto weight = static_cast<float>(deformation.weights[index]);
    if (weight == 0.0F) continue;
    for (std::size_t i = job.first; i < job.end; ++i) {
      if (!target.positions.empty()) posed.positions[i] += weight * target.positions[i];
      if (!target.normals.empty()) posed.normals[i] += weight * target.normals[i];
      if (!target.tangents.empty()) posed.tangents[i] += glm::vec4(weight * target.tangents[i], 0.0F);
    }
  }
}

void skin(const Geometry& rest, const Job& job, Posed& posed) {
  const std::size_t each = rest.influences.size() / posed.positions.size();
  for (std::size_t i = job.first; i < job.end; ++i) {
    glm::mat4x3 blend(0.0F);
    for (const Influence& influence : std::span(rest.influences).subspan(i * each, each)) {
      if (influence.weight == 0.0F) break;
      blend += posed.joints[influence.joint] * influence.weight;
    }
    posed.positions[i] = blend * glm::vec4(posed.positions[i], 1.0F);

    // The cofactors turn normals as the inverse transpose does, and exist even when the scale is zero.
    const glm::mat3 cofactors(glm::cross(blend[1], blend[2]), glm::cross(blend[2], blend[0]),
                              glm::cross(blend[0], blend[1]));
    const float handedness = glm::dot(blend[0], cofactors[0]) < 0.0F ? -1.0F : 1.0F;
    if (!posed.normals.empty()) posed.normals[i] = cofactors * posed.normals[i] * handedness;
    if (!posed.tangents.empty()) {
      posed.tangents[i] = {glm::mat3(blend) * glm::vec3(posed.tangents[i]), posed.tangents[i].w * handedness};
    }
  }
}

/// The Scene would do this, but on one thread.
void normalizeNormals(const Job& job, Posed& posed) {
  for (std::size_t i = job.first; !posed.normals.empty() && i < job.end; ++i) {
    const float length = glm::length(posed.normals[i]);
    if (std::isnormal(length)) posed.normals[i] /= length;
  }
}

}  // namespace

Affine anchorSkin(const Geometry& rest, std::span<Affine> joints) {
  const Affine& anchor = joints[rest.influences.front().joint];
  Affine worldFromObject{.translation = anchor * glm::dvec3(rest.mesh.positions.front())};
  if (glm::determinant(anchor.linear) < 0.0) worldFromObject.linear[0][0] = -1.0;
  const glm::dmat3& mirror = worldFromObject.linear;  // its own inverse
  for (Affine& joint : joints) {
    joint = {mirror * joint.linear, mirror * (joint.translation - worldFromObject.translation)};
  }
  return worldFromObject;
}

void deform(Scene& scene, std::span<const Deformation* const> deformations) {
  std::vector<Posed> posed;
  std::vector<Job> jobs;
  std::size_t vertices = 0;
  for (const Deformation* deformation : deformations) {
    const Mesh& rest = deformation->rest->mesh;
    for (std::size_t first = 0; first < rest.positions.size(); first += verticesPerJob) {
      jobs.push_back({posed.size(), first, std::min(first + verticesPerJob, rest.positions.size())});
    }
    vertices += rest.positions.size();
    posed.push_back({rest.positions, rest.normals, rest.tangents});
    for (const Affine& joint : deformation->objectFromRest) {
      posed.back().joints.emplace_back(joint.linear[0], joint.linear[1], joint.linear[2], joint.translation);
    }
  }

  const std::size_t batches = (vertices + verticesPerJob - 1) / verticesPerJob;
  parallelFor(batches, [&](std::size_t batch) {
    for (std::size_t index = batch; index < jobs.size(); index += batches) {
      const Job& job = jobs[index];
      morph(*deformations[job.mesh], job, posed[job.mesh]);
      if (!posed[job.mesh].joints.empty()) skin(*deformations[job.mesh]->rest, job, posed[job.mesh]);
      normalizeNormals(job, posed[job.mesh]);
    }
  });
  for (std::size_t i = 0; i < posed.size(); ++i) {
    scene.deformMesh(deformations[i]->mesh, std::move(posed[i].positions), std::move(posed[i].normals),
                     std::move(posed[i].tangents));
  }
}

}  // namespace tessera::files
