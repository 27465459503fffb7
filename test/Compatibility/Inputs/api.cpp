// Each name of the first release's headers.
#include <cstdio>
#include <liboffload>
#include <vector>

int main() {
  static int fixed[2] = {1, 2};
  std::vector<int> data(4, 1);
  int *p = data.data();
  offloadcc_set_threads(1);
  offloadcc_register_memory(fixed, sizeof fixed);
  offloadcc_begin_residence(fixed, sizeof fixed, OFFLOADCC_LENT);
  {
    offloadcc::resident kept(data, OFFLOADCC_MIRRORED);
    offloadThread_t handle = __offload suspended(p) {
      VECTORIZE_OVER(i, 4);
        atomicAdd(&fixed[1], POW2(p[i] + 1));
      END_VECTORIZE;
    };
    offloadThreadStart(handle);
    offloadThreadJoin(handle);
  }
  offloadcc_synchronise();
  std::printf("last %d\n", fixed[1] - 6);
  offloadcc_end_residence(fixed);
  offloadcc_unregister_memory(fixed);
}
