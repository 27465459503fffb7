// GLM, as Debian ships it.
// RUN: %check-targets %s --large --targets cpu_openmp,opencl
#include <cstdio>
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/noise.hpp>
#include <glm/gtc/packing.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <liboffload>
#include <vector>

int main() {
  const int n = 21;
  std::vector<glm::vec3> points(n), normals(n);
  std::vector<glm::vec4> out(n);
  std::vector<unsigned> packed(n);
  for (int i = 0; i < n; ++i)
    points[i] = {i, 1, -0.5f * i};
  const glm::mat4 view = glm::perspective(1.0f, 1.5f, 0.1f, 50.0f) *
                         glm::lookAt(glm::vec3(1, 2, 30), glm::vec3(0), glm::vec3(0, 1, 0));
  VECTORIZE_OVER(i, n);
    const glm::mat4 model = glm::rotate(glm::translate(glm::mat4(1), points[i]), 0.1f * i, glm::vec3(0, 0, 1));
    const glm::quat turn = glm::slerp(glm::quat_cast(model), glm::angleAxis(0.3f, glm::vec3(1, 0, 0)), 0.25f);
    out[i] = view * glm::inverse(model) * glm::vec4(turn * points[i], 1);
    out[i][i % 4] += glm::perlin(points[i] * 0.37f) + glm::value_ptr(model)[i % 16];
    normals[i] = glm::reflect(glm::normalize(glm::cross(points[i], glm::vec3(1, 2, 3))), glm::vec3(0, 1, 0));
    packed[i] = glm::packUnorm4x8(glm::clamp(glm::vec4(points[i], 3) / 16.0f, 0.0f, 1.0f)) ^
                glm::packHalf2x16(glm::vec2(points[i]));
  END_VECTORIZE;
  for (int i = 0; i < n; ++i)
    std::printf("%.2f %.2f %.2f %.3f %x\n", out[i].x, out[i].y, out[i].w, normals[i].z, packed[i]);
}
